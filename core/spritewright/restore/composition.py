"""Composes `depixelize` and `dealias`: finds the cells, and runs a network on them."""

from collections.abc import Callable, Iterable

from spritewright.arrays import Rgba
from spritewright.errors import SpritewrightError
from spritewright.formats.limits import MAX_PIXELS
from spritewright.grid.finder import find_cells, telling_frames
from spritewright.grid.mesh import Mesh, cell_colors, spread_cells
from spritewright.grid.samples import SIDE
from spritewright.models.runtime import load_model
from spritewright.options import DealiasOptions, DepixelizeOptions
from spritewright.restore.networks import sharpen_cells, smooth_cells


def restorer(
    options: DepixelizeOptions | DealiasOptions, frames: Iterable[Rgba] = ()
) -> Callable[[Rgba], Rgba]:
    """`depixelize` or `dealias`, over arrays.

    Given the `frames` of an animation, it keeps to one mesh for them all.
    """
    task = "depixelize" if isinstance(options, DepixelizeOptions) else "dealias"
    model = load_model(task, options.model_folder, options.device)
    telling = telling_frames(frames)
    shared = find_cells(telling, options.device) if telling else None

    def restore(art: Rgba) -> Rgba:
        mesh = shared or find_cells([art], options.device)
        if isinstance(options, DepixelizeOptions):
            _check_size(mesh, options.scale)
            return smooth_cells(cell_colors(art, mesh), options.scale, model)
        crisp = sharpen_cells(cell_colors(art, mesh), model)
        return spread_cells(crisp, mesh, art.shape[1], art.shape[0])

    return restore


def _check_size(mesh: Mesh, scale: int) -> None:
    columns, rows = mesh.size
    if columns * rows * max(scale, SIDE) ** 2 > MAX_PIXELS:
        raise SpritewrightError(
            f"{columns}x{rows} cells would pass the limit of {MAX_PIXELS:,} pixels;"
            f" split the picture{', or lower the scale' if scale > SIDE else ''}"
        )
