"""Composes `depixelize` and `dealias`: finds the cells, and runs a network on them."""

from collections.abc import Callable, Iterable

import numpy as np

from spritewright.arrays import Rgba
from spritewright.errors import SpritewrightError
from spritewright.formats.limits import MAX_PIXELS
from spritewright.grid.axes import Grid
from spritewright.grid.cell_size import find_cells
from spritewright.grid.exact import to_cells, to_source
from spritewright.grid.samples import SIDE
from spritewright.models.runtime import load_model
from spritewright.options import DealiasOptions, DepixelizeOptions
from spritewright.restore.networks import sharpen_cells, smooth_cells


def restorer(
    options: DepixelizeOptions | DealiasOptions, frames: Iterable[Rgba] = ()
) -> Callable[[Rgba], Rgba]:
    """`depixelize` or `dealias`, over arrays.

    Given some `frames` of an animation, it keeps to the cells of the busiest: a plain frame on its
    own does not show that it was enlarged.
    """
    task = "depixelize" if isinstance(options, DepixelizeOptions) else "dealias"
    model = load_model(task, options.model_folder, options.device)
    busiest = max(frames, key=lambda art: np.count_nonzero(art[1:] != art[:-1]), default=None)
    shared = None if busiest is None else find_cells(busiest, options.device)

    def restore(art: Rgba) -> Rgba:
        grid = shared or find_cells(art, options.device)
        if isinstance(options, DepixelizeOptions):
            _check_size(grid, options.scale)
            return smooth_cells(to_cells(art, grid), options.scale, model)
        crisp = sharpen_cells(to_cells(art, grid), model)
        return to_source(crisp, grid, art.shape[1], art.shape[0])

    return restore


def _check_size(grid: Grid, scale: int) -> None:
    if grid.x.cells * grid.y.cells * max(scale, SIDE) ** 2 > MAX_PIXELS:
        raise SpritewrightError(
            f"{grid.x.cells}x{grid.y.cells} cells would pass the limit of {MAX_PIXELS:,} pixels;"
            f" split the picture{', or lower the scale' if scale > SIDE else ''}"
        )
