"""Composes `depixelize` and `dealias`: finds the cells, and runs a network on them."""

from collections.abc import Callable, Iterable

from spritewright.arrays import Rgba
from spritewright.errors import SpritewrightError
from spritewright.formats.limits import MAX_PIXELS
from spritewright.grid.finder import find_cells, telling_frames
from spritewright.grid.mesh import Mesh, cell_colors, spread_cells
from spritewright.grid.samples import SIDE
from spritewright.grid.sheets import join_frames, spacing_in_cells
from spritewright.models.runtime import load_model
from spritewright.options import DealiasOptions, DepixelizeOptions
from spritewright.restore.networks import sharpen_cells, smooth_cells
from spritewright.restore.sheets import closed_up, frames_of_cells, opened_up


def restorer(
    options: DepixelizeOptions | DealiasOptions, frames: Iterable[Rgba] = ()
) -> Callable[[Rgba], Rgba]:
    """`depixelize` or `dealias`, over arrays.

    Given the `frames` of an animation, it keeps to one mesh for them all.
    """
    task = "depixelize" if isinstance(options, DepixelizeOptions) else "dealias"
    model = load_model(task, options.model_folder, options.device)
    telling = telling_frames(closed_up(frame, options) for frame in frames)
    shared = find_cells(telling, options.device) if telling else None
    across, wraps = options.sheet[0] if options.sheet else 1, (options.wraps[1], options.wraps[0])

    def restore(art: Rgba) -> Rgba:
        closed = closed_up(art, options)
        mesh = shared or find_cells([closed], options.device)
        parts = frames_of_cells(cell_colors(closed, mesh), mesh, closed, options)
        if isinstance(options, DepixelizeOptions):
            margin, gap = spacing_in_cells(options, mesh.steps[0])
            _check_size(mesh, options, margin, gap)
            smooth = [smooth_cells(part, options.scale, model, wraps=wraps) for part in parts]
            return join_frames(smooth, across, margin * options.scale, gap * options.scale)
        crisp = join_frames([sharpen_cells(part, model, wraps=wraps) for part in parts], across)
        return opened_up(spread_cells(crisp, mesh, closed.shape[1], len(closed)), art, options)

    return restore


def _check_size(mesh: Mesh, options: DepixelizeOptions, margin: int, gap: int) -> None:
    scale, sides = options.scale, zip(mesh.size, options.sheet or (1, 1), strict=True)
    columns, rows = (cells + 2 * margin + gap * (frames - 1) for cells, frames in sides)
    if columns * rows * max(scale, SIDE) ** 2 > MAX_PIXELS:
        raise SpritewrightError(
            f"{columns}x{rows} cells would pass the limit of {MAX_PIXELS:,} pixels;"
            f" split the picture{', or lower the scale' if scale > SIDE else ''}"
        )
