"""Cuts a grid into overlapping tiles, which all cores can share, in bounded memory."""

import math
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Mask
from spritewright.grid.axes import Axis, Grid

TILE = 128
"""The most cells along a tile's side. A larger one's arrays are slow to allocate."""

LARGE_TILE = 192
"""The same for the two networks that spend little on most cells."""

GPU_TILE = 1000
"""The same on a GPU, which needs about 2 kB a cell. A 4K frame at cell 4 goes whole."""

_OVERHEAD = 1200  # what starting a tile costs, in cells


@dataclass(frozen=True)
class TileSpan:
    """Along one axis, in cells: what a tile is shown, and the part of it that is kept."""

    shown: range
    kept: range

    def within(self, zoom: int) -> slice:
        start = self.kept.start - self.shown.start
        return slice(start * zoom, (start + len(self.kept)) * zoom)

    def keeps(self, cells: NDArray[np.intp]) -> Mask:
        return (cells >= self.kept.start) & (cells < self.kept.stop)

    def cut_to(self, cells: range) -> "TileSpan":
        both = self.shown, self.kept
        return TileSpan(*(range(max(r.start, cells.start), min(r.stop, cells.stop)) for r in both))

    def placed(self, zoom: int) -> slice:
        return slice(self.kept.start * zoom, self.kept.stop * zoom)


def spans(cells: int, halo: int, wrap: bool = False, tile: int = TILE) -> list[TileSpan]:
    """Even tiles, each with `halo` more cells on both sides; past the edge only when it wraps."""
    count = math.ceil(cells / tile)
    low, high = (-halo, cells + halo) if wrap else (0, cells)
    return [
        TileSpan(range(max(start - halo, low), min(stop + halo, high)), range(start, stop))
        for start, stop in pairwise(cells * index // count for index in range(count + 1))
    ]


def planned(
    grid: Grid, halo: int, cores: int, tile: int = TILE
) -> tuple[list[TileSpan], list[TileSpan]]:
    """The rows and columns of tiles that so many `cores` finish soonest."""
    if grid.x.cells * grid.y.cells < 4 * _OVERHEAD:
        cores = 1

    def cuts(axis: Axis) -> list[tuple[int, int]]:
        """Each count of tiles that is worth a look, and how many cells the widest is shown."""
        fewest = math.ceil(axis.cells / tile)
        counts = range(fewest, min(fewest + cores, axis.cells + 1))
        return [(n, math.ceil(axis.cells / n) + halo * min(2, n - 1)) for n in counts]

    def time(option: tuple[tuple[int, int], ...]) -> float:
        (down, height), (across, width) = option
        return math.ceil(down * across / cores) * height * width + down * across * _OVERHEAD

    (down, _), (across, _) = min(product(cuts(grid.y), cuts(grid.x)), key=time)
    y, x = grid.y, grid.x
    return (
        spans(y.cells, halo, y.wrap, math.ceil(y.cells / down)),
        spans(x.cells, halo, x.wrap, math.ceil(x.cells / across)),
    )
