"""Runs a network over the cells of a grid."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Rgba
from spritewright.grid.axes import Axis, Grid
from spritewright.grid.samples import Samples, resample, sample_cells
from spritewright.grid.tiles import TILE, run_tiled, spans
from spritewright.models.cells import CellNetwork
from spritewright.models.runtime import Model
from spritewright.progress import Progress, quiet

TileCache: TypeAlias = dict[Grid, tuple[NDArray[np.uint8], Rgba]]
"""What the network last saw and drew in each tile, so that an animation's still parts are free."""


def run_on_grid(
    image: Rgba,
    grid: Grid,
    model: Model,
    zoom: int = 1,
    tile: int = TILE,
    progress: Progress = quiet,
    recent: TileCache | None = None,
) -> Rgba:
    """`zoom` pixels along each cell's side, drawn in tiles of at most `tile` cells if possible."""
    network = CellNetwork(model, (grid.x.step + grid.y.step) / 2)

    def draw(rows: range, columns: range) -> Rgba:
        part = Grid(grid.x.part(columns), grid.y.part(rows))
        given = network.input_from(_Tile(image, part))
        if recent and part in recent and np.array_equal((last := recent[part])[0], given):
            return last[1]
        drawn = _at_zoom(network.draw(given), part, zoom)
        if recent is not None:
            recent[part] = given, drawn
        return drawn

    most, halo = network.tiling(tile)
    rows, columns = (spans(axis.cells, halo, axis.wrap, most) for axis in (grid.y, grid.x))
    return run_tiled(draw, rows, columns, zoom, progress)


@dataclass(frozen=True, eq=False)
class _Tile:
    image: Rgba
    grid: Grid

    @property
    def shape(self) -> tuple[int, int]:
        return self.grid.y.cells, self.grid.x.cells

    def samples(self) -> Samples:
        return sample_cells(self.image, self.grid)

    def pixels(self, per_cell: int) -> Rgba:
        # A copy, since it may be cached, and the caller may reuse its buffer for the next frame.
        return resample(self.image, self.grid, per_cell).copy()


def _at_zoom(drawn: Rgba, grid: Grid, zoom: int) -> Rgba:
    """By the mean, as a cell that was drawn with several pixels is only nearly flat."""
    per_cell = len(drawn) // grid.y.cells
    if per_cell == zoom:
        return drawn
    return resample(drawn, Grid(Axis(grid.x.cells, per_cell), Axis(grid.y.cells, per_cell)), zoom)
