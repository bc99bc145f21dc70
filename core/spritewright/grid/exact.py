"""Finds the cells of pixel art that was saved enlarged, from where its colours change."""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Rgba
from spritewright.color.codes import packed, unpacked, visible
from spritewright.grid.axes import Axis, Grid
from spritewright.grid.layout import pixel_at_cells
from spritewright.grid.neighbours import bands

_Cuts: TypeAlias = NDArray[np.intp]
"""The pixels along an axis at which some row or column changes colour."""

LUCK = math.log(500)  # odds against plain art at one pixel a cell lying on a grid by chance


def exact_grid(art: Rgba) -> Grid:
    """The cells that `art` was enlarged from without smoothing; one a pixel if it was not."""
    height, width = art.shape[:2]
    across, down = color_cuts(art)
    found = _whole_steps(across, down, width, height) or _uneven_steps(across, down, width, height)
    return found or Grid(Axis(width, 1), Axis(height, 1))


def axis_through(cut: int, step: int, length: int) -> Axis:
    """Cells of `step` pixels, one of which begins at `cut`. The outermost may be partial."""
    start = -(-cut % step)
    return Axis(math.ceil((length - start) / step), step, start)


def to_cells(art: Rgba, grid: Grid) -> Rgba:
    """The pixel at the centre of each cell."""
    rows, columns = pixel_at_cells(grid.y, art.shape[0]), pixel_at_cells(grid.x, art.shape[1])
    return unpacked(packed(art)[rows].take(columns, axis=1))


def color_cuts(art: Rgba) -> tuple[_Cuts, _Cuts]:
    """Across, and down."""
    height, width = art.shape[:2]
    across, down = np.zeros(width, bool), np.zeros(height, bool)
    for band in bands(height, width):
        top = max(band.start - 1, 0)
        codes = visible(art[top : band.stop])
        across[1:] |= (codes[:, 1:] != codes[:, :-1]).any(0)
        down[top + 1 : band.stop] = (codes[1:] != codes[:-1]).any(1)
    return np.flatnonzero(across), np.flatnonzero(down)


def _whole_steps(across: _Cuts, down: _Cuts, width: int, height: int) -> Grid | None:
    gaps = np.r_[np.diff(across), np.diff(down)]
    step = int(np.gcd.reduce(gaps))
    if step < 2:
        return None
    x, y = (int(cuts[0]) if len(cuts) else 0 for cuts in (across, down))
    uncropped = math.gcd(step, x, y, width, height) == step
    if (len(across) + len(down) if uncropped else len(gaps) - 2) * math.log(step) < LUCK:
        return None
    return Grid(axis_through(x, step, width), axis_through(y, step, height))


def _uneven_steps(across: _Cuts, down: _Cuts, width: int, height: int) -> Grid | None:
    """An enlargement such as 2.5 times, whose cells are two or three pixels wide."""
    narrowest = int(np.r_[np.diff(across), np.diff(down), width, height].min())
    if narrowest < 2 or (len(across) + len(down)) * math.log(narrowest) < 3 * LUCK:
        return None
    for columns in range(math.ceil(width / (narrowest + 1)), width // max(narrowest - 1, 2) + 1):
        rows = max(1, round(columns * height / width))
        x, y = Axis(columns, width / columns), Axis(rows, height / rows)
        if _fall_between_cells(across, x) and _fall_between_cells(down, y):
            return Grid(x, y)
    return None


def _fall_between_cells(cuts: _Cuts, axis: Axis) -> bool:
    return bool((np.abs(cuts - np.round(cuts / axis.step) * axis.step) < 0.501).all())
