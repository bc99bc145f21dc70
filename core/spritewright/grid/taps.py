"""Which source pixels lie under each cell, or under each part of one. They are its taps."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Floats, Rgba
from spritewright.color.codes import RGB, distinct, packed
from spritewright.grid.axes import Axis, Grid

Indices: TypeAlias = NDArray[np.intp]

_TAPS = {"cpu": 2**17, "cuda": 2**24}  # in one run of a graph: a CPU's stay in its cache


class Block(NamedTuple):
    """Some outputs, the `pixels` under them, and their (outputs, taps) among those pixels."""

    place: tuple[slice, slice]
    pixels: Rgba
    rows: Indices
    columns: Indices


@dataclass(frozen=True, eq=False)
class Under:
    """The pixels under a grid in each of `count` frames, which lie one above another in `image`."""

    image: Rgba
    grid: Grid
    count: int
    is_opaque: bool

    @staticmethod
    def of(frames: Rgba, grid: Grid) -> "Under":
        """Cropped, so that a tile's cost does not grow with the picture."""
        (rows, y), (columns, x) = _span(grid.y, frames.shape[1]), _span(grid.x, frames.shape[2])
        cropped = np.ascontiguousarray(frames[:, rows, columns])
        image = cropped.reshape(-1, *cropped.shape[2:])
        return Under(image, Grid(x, y), len(frames), bool(packed(image).min() >= ~RGB))

    def shared_taps(self, per_cell: int) -> tuple[tuple[Indices, Floats], tuple[Indices, Floats]]:
        """Down and across, as (outputs, taps): the pixels under each output, and their shares."""
        rows, shares = _shared_taps(self.grid.y, per_cell, len(self.image) // self.count)
        across = _shared_taps(self.grid.x, per_cell, self.image.shape[1])
        return (self._in_each(rows), np.vstack([shares] * self.count)), across

    def members(self) -> tuple[Indices, Indices]:
        """Down and across, as (cells, taps): the pixels whose centre lies in each, at least one."""
        rows = _members(self.grid.y, len(self.image) // self.count)
        return self._in_each(rows), _members(self.grid.x, self.image.shape[1])

    def _in_each(self, rows: Indices) -> Indices:
        tops = np.arange(0, len(self.image), len(self.image) // self.count)
        return (rows + tops[:, None, None]).reshape(-1, rows.shape[1])


@lru_cache(maxsize=64)
def _shared_taps(axis: Axis, per_cell: int, length: int) -> tuple[Indices, Floats]:
    edges = axis.borders(per_cell)[:, None]
    low, high = edges[:-1], edges[1:]
    first = np.floor(low)
    indices = first + np.arange(np.ceil(high - first).max())
    shares = (np.minimum(indices + 1, high) - np.maximum(indices, low)).clip(0) / (high - low)
    return _inside(indices, axis, length), shares.astype(np.float32)


@lru_cache(maxsize=64)
def _members(axis: Axis, length: int) -> Indices:
    edges = np.floor(axis.borders() + 0.5)[:, None]
    first, last = edges[:-1], np.maximum(edges[1:] - 1, edges[:-1])
    indices = first + np.arange((last - first).max() + 1)
    return _inside(np.minimum(indices, last), axis, length)


def blocks(
    image: Rgba, rows: Indices, columns: Indices, device: str, repeats: int = 1
) -> Iterator[Block]:
    """All the outputs, in blocks that bound the memory in use. A pixel `repeats` among the taps."""
    taps = _TAPS[device] * repeats
    across = min(len(columns), max(1, taps // (rows.shape[1] * columns.shape[1])))
    down = max(1, taps // (rows.shape[1] * columns.shape[1] * across))
    for (y, used_rows, own_rows), (x, used_columns, own_columns) in product(
        _parts(rows, down), _parts(columns, across)
    ):
        pixels = np.ascontiguousarray(image[used_rows][:, used_columns])
        yield Block((y, x), pixels, own_rows, own_columns)


def _parts(taps: Indices, count: int) -> Iterator[tuple[slice, slice | Indices, Indices]]:
    """For each `count` outputs: which they are, the pixels that they use, and their taps there."""
    for start in range(0, len(taps), count):
        own = taps[part := slice(start, start + count)]
        low, high = own.min(), own.max()
        if high - low < own.size:
            yield part, slice(low, high + 1), own - low
        else:  # They wrap around the picture's edge.
            used, places = distinct(own.ravel().astype(np.uint32))
            yield part, used.astype(np.intp), places.reshape(own.shape)


def _span(axis: Axis, length: int) -> tuple[slice, Axis]:
    before, after = (axis.nudges[0], axis.nudges[-1]) if axis.nudges else (0, 0)
    low = math.floor(axis.start + before * axis.step)
    high = math.ceil(axis.start + (axis.cells + after) * axis.step)
    if axis.wrap and (low < 0 or high > length):
        return slice(None), axis
    low = min(max(low, 0), length - 1)
    return slice(low, max(high, low + 1)), replace(axis, start=axis.start - low, wrap=False)


def _inside(indices: NDArray[np.floating[Any]], axis: Axis, length: int) -> Indices:
    return (indices % length if axis.wrap else indices.clip(0, length - 1)).astype(np.intp)
