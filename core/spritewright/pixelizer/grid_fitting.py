"""Decides which frames get a grid fitted to them, and which follow an earlier frame's."""

from dataclasses import replace

from spritewright.arrays import Rgba
from spritewright.grid.axes import Axis, Grid
from spritewright.grid.following import FirstFrame
from spritewright.grid.hinting import fit_grid
from spritewright.grid.tiles import TILE

_FEWEST_CELLS = 6
_FEWEST_PIXELS = 2
"""To a cell. With fewer, a border that moved would only blur the source."""
_MOST_SQUEEZE = 0.7  # of a cell


def can_be_fitted(grid: Grid) -> bool:
    """A seamless tile keeps its even grid, and a picture larger than a sprite gains nothing."""
    return all(
        _FEWEST_CELLS <= axis.cells <= TILE and axis.step >= _FEWEST_PIXELS and not axis.wrap
        for axis in (grid.x, grid.y)
    )


def within_picture(grid: Grid) -> Grid:
    """With its outermost borders back on the picture's edges, where a trimmed figure ends."""
    return Grid(_within_edges(grid.x), _within_edges(grid.y))


def _within_edges(axis: Axis) -> Axis:
    """The borders next to them give way, or an outermost cell could be left with no width."""
    inner = (
        min(max(nudge, -border * _MOST_SQUEEZE), (axis.cells - border) * _MOST_SQUEEZE)
        for border, nudge in enumerate(axis.nudges[1:-1], start=1)
    )
    return replace(axis, nudges=(0.0, *inner, 0.0))


class GridFitter:
    """Serves the frames of one sheet or one animation, in order."""

    def __init__(self) -> None:
        self._firsts: dict[int, FirstFrame] = {}

    def fit(self, image: Rgba, grid: Grid, place: int, remember: bool) -> Grid:
        """The grid for the frame at that `place` of a sheet. Later pictures may `remember` it."""
        if place in self._firsts:
            return self._firsts[place].follow(image)[0]
        # A sheet may hold the poses of one figure, or pictures that have nothing in common.
        fitted, is_related = self._firsts[0].follow(image) if 0 in self._firsts else (grid, False)
        if not is_related:
            fitted = fit_grid(image, grid)
        if remember:
            self._firsts[place] = FirstFrame(image, fitted)
        return fitted
