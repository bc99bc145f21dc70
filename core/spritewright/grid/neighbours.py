"""Questions about a cell's neighbours, asked of every cell at once.

Beyond the picture, a wrapped axis repeats it and any other repeats its edge.
"""

from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Mask, Rgba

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
        places = np.arange(-reach, cells.shape[axis] + reach)
        cells = cells.take(places, axis, mode="wrap" if wrap else "clip")
    return cells


def windows(cells: NDArray[Scalar], side: int, join: Callable[..., Any]) -> NDArray[Scalar]:
    """`join` over every square of `side` cells that lies wholly within `cells`."""
    height, width = cells.shape[0] - side + 1, cells.shape[1] - side + 1
    cells = reduce(join, (cells[n : n + height] for n in range(side)))
    return reduce(join, (cells[:, n : n + width] for n in range(side)))


def grown(mask: Mask, reach: int, wraps: Wraps) -> Mask:
    return windows(padded(mask, reach, wraps), 2 * reach + 1, np.logical_or)


def broad(mask: Mask, side: int, wraps: Wraps) -> Mask:
    """The cells that lie in a square of `side` cells wholly within `mask`."""
    squares = windows(padded(mask, side - 1, wraps), side, np.logical_and)
    return windows(squares, side, np.logical_or)


def difference(first: Rgba, second: Rgba) -> NDArray[np.uint8]:
    """The largest difference in any channel, for each cell."""
    gap = np.maximum(first, second) - np.minimum(first, second)
    largest: NDArray[np.uint8] = reduce(np.maximum, np.moveaxis(gap, -1, 0))
    return largest


def in_areas(cells: Rgba, wraps: Wraps) -> Mask:
    """The cells that lie in a 2x2 square with no edge in it: not lines or dots."""
    around = padded(cells, 1, wraps)
    squares = difference(windows(around, 2, np.maximum), windows(around, 2, np.minimum)) <= EDGE
    return windows(squares, 2, np.logical_or)
