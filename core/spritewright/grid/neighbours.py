"""Questions about a cell's neighbours, asked of every cell at once.

Beyond the picture, a wrapped axis repeats it and any other repeats its edge.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Mask, Rgba
from spritewright.color.codes import packed, unpacked

Wraps: TypeAlias = tuple[bool, bool]
"""Whether the rows and the columns repeat, in the order of an array's axes."""

NO_WRAP: Wraps = False, False

Scalar = TypeVar("Scalar", bound=np.generic)

EDGE = 20
"""Neighbours further apart than this in any channel lie across an edge, not in one area."""


def bands(height: int, width: int, pixels: int = 2**20) -> Iterator[slice]:
    """Rows in bands of about that many pixels, which bounds the memory of a pass over them."""
    rows = max(1, pixels // width)
    return (slice(top, top + rows) for top in range(0, height, rows))


def border_of(pixels: NDArray[Scalar]) -> NDArray[Scalar]:
    """The top, the bottom, the left and the right side, end to end."""
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def padded(cells: NDArray[Scalar], reach: int, wraps: Wraps) -> NDArray[Scalar]:
    for axis, wrap in enumerate(wraps):
        before, after = (cells.take(each, axis) for each in _beyond(cells.shape[axis], reach, wrap))
        cells = np.concatenate([before, cells, after], axis)
    return cells


@lru_cache(maxsize=64)
def _beyond(length: int, reach: int, wrap: bool) -> NDArray[np.intp]:
    """(2, reach): which cells repeat before an axis, and which after it."""
    places: NDArray[np.intp] = np.arange(reach) + np.array([[-reach], [length]])
    return places % length if wrap else places.clip(0, length - 1)


def windows(cells: NDArray[Scalar], side: int, join: Callable[..., Any]) -> NDArray[Scalar]:
    """`join` over every square of `side` cells that lies wholly within `cells`."""
    # As one long row, which numpy runs through faster than through many short ones.
    cells, (height, width) = np.ascontiguousarray(cells), cells.shape[:2]
    joined = _runs(_runs(cells.reshape(-1, *cells.shape[2:]), side, width, join), side, 1, join)
    shape = height - side + 1, width - side + 1, *cells.shape[2:]
    return np.ndarray(shape, joined.dtype, joined, strides=cells.strides)


def _runs(
    cells: NDArray[Scalar], length: int, step: int, join: Callable[..., Any]
) -> NDArray[Scalar]:
    """`join` over every run of cells that lie `step` apart. It is made of two half as long."""
    if length == 1:
        return cells
    halves, count = _runs(cells, length // 2, step, join), len(cells) - (length - 1) * step
    runs: NDArray[Scalar] = join(halves[:count], halves[length // 2 * step :][:count])
    return join(runs, cells[-count:]) if length % 2 else runs


def grown(mask: Mask, reach: int, wraps: Wraps) -> Mask:
    return windows(padded(mask, reach, wraps), 2 * reach + 1, np.logical_or)


def broad(mask: Mask, side: int, wraps: Wraps) -> Mask:
    """The cells that lie in a square of `side` cells wholly within `mask`."""
    squares = windows(padded(mask, side - 1, wraps), side, np.logical_and)
    return windows(squares, side, np.logical_or)


def difference(first: Rgba, second: Rgba) -> NDArray[np.uint8]:
    """The largest difference in any channel, for each cell."""
    gap = np.maximum(first, second) - np.minimum(first, second)
    for shift in np.array(
        [16, 8], np.uint32
    ):  # This gathers the largest in the first channel, on whole arrays.
        gap = np.maximum(gap, unpacked(packed(gap) >> shift))
    return packed(gap).astype(np.uint8)


def in_areas(cells: Rgba, wraps: Wraps) -> Mask:
    """The cells that lie in a 2x2 square with no edge in it: not lines or dots."""
    around = padded(cells, 1, wraps)
    squares = difference(windows(around, 2, np.maximum), windows(around, 2, np.minimum)) <= EDGE
    return windows(squares, 2, np.logical_or)
