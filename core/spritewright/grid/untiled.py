"""Runs a `paper` network. It normalises over the whole picture, so it cannot be tiled."""

import numpy as np

from spritewright.arrays import Rgba
from spritewright.errors import SpritewrightError
from spritewright.grid.axes import Axis, Grid
from spritewright.grid.samples import resample
from spritewright.models.runtime import Model

_STRIDE = 4
_SMALLEST = 8  # reflection needs two pixels, after two halvings


def run_whole(image: Rgba, grid: Grid, per_cell: int, model: Model) -> Rgba:
    """What `model` makes of the cells of `grid`, at `per_cell` pixels a cell."""
    height, width = grid.y.cells * per_cell, grid.x.cells * per_cell
    limit = model.manifest.max_pixels
    if limit is not None and width * height > limit:
        raise SpritewrightError(
            f"{model.folder} cannot work in tiles, and {width}x{height} is past its limit of"
            f" {limit:,} pixels; make the picture smaller, or use a compact model"
        )
    margins = [(0, max(_SMALLEST - length, -length % _STRIDE)) for length in (height, width)]
    pixels = np.pad(resample(image, grid, per_cell), [*margins, (0, 0)], "edge")
    result: Rgba = model.run(pixels[None], per_cell)[0, :height, :width]
    return result


def draw_whole(image: Rgba, grid: Grid, per_cell: int, model: Model) -> Rgba:
    """One pixel a cell: the mean of each cell that `model` draws, which is only nearly flat."""
    cells = Grid(Axis(grid.x.cells, per_cell), Axis(grid.y.cells, per_cell))
    return resample(run_whole(image, grid, per_cell, model), cells, 1)
