"""Runs a network over the cells of a grid."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Rgba
from spritewright.grid.averages import resample
from spritewright.grid.axes import Axis, Grid
from spritewright.grid.cores import free_cores, in_threads
from spritewright.grid.margins import Margins, filled
from spritewright.grid.samples import Readings, Samples, read_cells
from spritewright.grid.tiles import GPU_TILE, LARGE_TILE, TILE, TileSpan, planned, spans
from spritewright.models.cells import CellNetwork
from spritewright.models.runtime import Model
from spritewright.progress import Progress, quiet

TileCache: TypeAlias = dict[tuple[range, range, float], tuple[NDArray[np.uint8], Rgba]]
"""What the network last saw and drew in each tile, so that an animation's still parts are free."""


def run_on_grid(
    image: Rgba, grid: Grid, model: Model, zoom: int = 1, tile: int | None = None
) -> Rgba:
    """As `run_on_frames`, for one picture."""
    drawn: Rgba = run_on_frames(image[None], grid, model, zoom, tile)[0]
    return drawn


def run_on_frames(
    frames: Rgba,
    grid: Grid,
    model: Model,
    zoom: int = 1,
    tile: int | None = None,
    progress: Progress = quiet,
    recent: TileCache | None = None,
    observe: Callable[[Readings, TileSpan, TileSpan], object] | None = None,
    margins: Margins | None = None,
) -> Rgba:
    """A stack of frames at `zoom` pixels along each cell's side, in tiles if the network allows.

    A tile's side is at most `tile` cells, or else what suits the device.
    `observe` is shown each tile's readings, rows and columns, from any thread. `margins` are
    only filled in, and are not shown.
    """
    network = CellNetwork(model, cell := (grid.x.step + grid.y.step) / 2)
    result = filled(margins, len(frames), grid.y.cells * zoom, grid.x.cells * zoom)

    def draw(rows: TileSpan, columns: TileSpan, key: tuple[range, range, float]) -> Rgba:
        shown = Grid(grid.x.part(columns.shown), grid.y.part(rows.shown))
        part = _Tile(frames, shown, model.device)
        given = network.input_from(part)
        if observe is not None:
            observe(part.readings, rows, columns)
        if recent and key in recent and np.array_equal((last := recent[key])[0], given):
            return last[1]
        drawn = _at_zoom(network.draw(given), shown, zoom)
        if recent is not None:
            recent[key] = given, drawn
        return drawn

    def place(tile: tuple[TileSpan, TileSpan]) -> None:
        y, x = (tile[0].cut_to(margins.rows), tile[1].cut_to(margins.columns)) if margins else tile
        if y.kept and x.kept:
            drawn = draw(y, x, (tile[0].shown, tile[1].shown, cell))
            result[:, y.placed(zoom), x.placed(zoom)] = drawn[:, y.within(zoom), x.within(zoom)]

    most, halo = network.tiling(tile or (GPU_TILE // zoom if model.device == "cuda" else 0))
    if most:
        rows, columns = (spans(axis.cells, halo, axis.wrap, most) for axis in (grid.y, grid.x))
    else:
        # An animation's smaller tiles are likelier to stay still.
        is_lean = model.manifest.input == "samples" and recent is None
        rows, columns = planned(grid, halo, free_cores(), LARGE_TILE if is_lean else TILE)
    in_threads(place, list(product(rows, columns)), progress)
    return result


@dataclass(eq=False)
class _Tile:
    frames: Rgba
    grid: Grid
    device: str
    _readings: Readings | None = field(default=None, init=False)

    @property
    def shape(self) -> tuple[int, int]:
        return self.grid.y.cells, self.grid.x.cells

    @property
    def readings(self) -> Readings:
        # Not a `cached_property`, which in Python 3.11 has one lock for all threads.
        if self._readings is None:
            self._readings = read_cells(self.frames, self.grid, self.device)
        return self._readings

    def samples(self) -> Samples:
        return self.readings.samples

    def pixels(self, per_cell: int) -> Rgba:
        return np.stack([resample(each, self.grid, per_cell, self.device) for each in self.frames])


def _at_zoom(drawn: Rgba, grid: Grid, zoom: int) -> Rgba:
    """By the mean, as a cell that was drawn with several pixels is only nearly flat."""
    per_cell = drawn.shape[1] // grid.y.cells
    if per_cell == zoom:
        return drawn
    cells = Grid(Axis(grid.x.cells, per_cell), Axis(grid.y.cells, per_cell))
    return np.stack([resample(each, cells, zoom) for each in drawn])
