"""Finds the plain or clear margins around a figure, which need neither sampling nor a network."""

from typing import NamedTuple

import numpy as np

from spritewright.arrays import Mask, Rgba
from spritewright.color.codes import RGB, Codes, packed, unpacked, visible
from spritewright.grid.axes import Axis, Grid


class Margins(NamedTuple):
    """Every cell outside `rows` and `columns` is of one `color`, and so is all that it can see."""

    color: np.uint32
    rows: range
    columns: range


def filled(margins: Margins | None, *shape: int) -> Rgba:
    """Cells of that `shape` in the margins' colour; without margins, all are left to be drawn."""
    return unpacked(np.full(shape, margins.color) if margins else np.empty(shape, np.uint32))


def find_margins(frames: Rgba, grid: Grid, reach: int) -> Margins | None:
    """Those of a whole stack, in the colour of its first corner. A cell sees `reach` cells far."""
    color = visible(frames[0, 0, :1])[0]
    sides = frames[:, 0], frames[:, -1], frames[:, :, 0], frames[:, :, -1]
    if grid.x.wrap or grid.y.wrap or all(_differs(packed(side), color, (0, 1)) for side in sides):
        return None
    codes = packed(frames)
    rows = np.flatnonzero(_differs(codes, color, (0, 2)))
    if not len(rows):
        return None
    columns = np.flatnonzero(_differs(codes[:, rows[0] : rows[-1] + 1], color, (0, 1)))
    return Margins(
        color,
        _cells_near(grid.y, rows[0], rows[-1], codes.shape[1], reach),
        _cells_near(grid.x, columns[0], columns[-1], codes.shape[2], reach),
    )


def _differs(codes: Codes, color: np.uint32, axes: tuple[int, int]) -> Mask:
    """Whether any code along `axes` shows another colour."""
    most = codes.max(axes)
    return np.asarray((most != color) | (codes.min(axes) != color) if color else most > RGB)


def _cells_near(axis: Axis, first: int, last: int, length: int, reach: int) -> range:
    """Those within `reach` of the pixels from `first` to `last`. Cells past an edge repeat it."""
    before, after = np.searchsorted(axis.borders(), [first - 1, last + 2]).tolist()
    start = max(0, before - 1 - reach) if first else 0
    stop = min(axis.cells, after + reach) if last < length - 1 else axis.cells
    return range(start, stop)
