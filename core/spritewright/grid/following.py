"""Carries a fitted grid from an animation's first frame to the others.

Rows and columns that hold something still keep their borders, so that it does not flicker. Those
that hold a part which only moved, such as a bobbing head, move with it, so that it is drawn alike.
"""

from dataclasses import replace

import numpy as np
from PIL import Image

from spritewright.arrays import Floats, Rgba
from spritewright.grid.axes import Axis, Grid
from spritewright.grid.neighbours import NO_WRAP, grown

_PER_CELL = 4  # pixels to a cell, at least, at which frames are compared
_FAINT = 0.04  # an edge no stronger than this may be noise
_MOVED, _STILL = 0.5, 0.15  # shares of a row's edges
_RELATED = 0.3  # of all edges are still or moved, in two frames of one animation
_NARROWEST = 0.4  # cells


class FirstFrame:
    """A frame with its fitted `grid`."""

    def __init__(self, image: Rgba, grid: Grid) -> None:
        self.grid, self._shape = grid, image.shape
        self._reduction = max(1, int(min(grid.x.step, grid.y.step) / _PER_CELL))
        self._edges = self._edges_of(image)
        self._strength = np.abs(self._edges)

    def follow(self, image: Rgba) -> tuple[Grid, bool]:
        """The grid for another frame, and whether that frame has much of the first in it."""
        if image.shape != self._shape:
            return self.grid, False
        edges = self._edges_of(image)
        still = self._found_in(edges)
        # With a margin, or what little of a moved edge lies where it was would skew the shift.
        changed = grown(~(still[0] & still[1]), _PER_CELL, NO_WRAP)
        down, across = _shift(self._edges * changed, edges * changed)
        moved = self._found_in(_sampled_at(edges, down, across))
        weights = self._strength * (self._strength > _FAINT)
        y = self._carried(self.grid.y, down, weights[0], still[0], moved[0])
        x = self._carried(self.grid.x, across, weights[1].T, still[1].T, moved[1].T)
        return Grid(x, y), bool(weights[still | moved].sum() > _RELATED * weights.sum())

    def _edges_of(self, image: Rgba) -> Floats:
        """(2, height, width): how the picture changes downward, and across."""
        pixels = np.asarray(Image.fromarray(image).convert("RGBa").reduce(self._reduction))
        tone = pixels @ (np.array([0.4, 0.5, 0.25, 0.3], np.float32) / 255)
        return np.asarray(np.stack(np.gradient(tone)) * 2)

    def _found_in(self, edges: Floats) -> np.ndarray:
        return np.asarray(np.abs(edges - self._edges) <= 0.35 * self._strength + _FAINT / 4)

    def _carried(
        self, axis: Axis, pixels: float, weights: Floats, still: np.ndarray, moved: np.ndarray
    ) -> Axis:
        """`axis` runs down the arrays, and what `moved` did so by that many of their `pixels`."""
        step = axis.step / self._reduction
        nudges, borders = np.array(axis.nudges), np.arange(axis.cells + 1)
        cells = ((np.arange(len(weights)) + 0.5) / step).astype(int)

        def by_cell(chosen: np.ndarray | bool) -> np.ndarray:
            return np.bincount(cells, (weights * chosen).sum(1), axis.cells)[: axis.cells]

        every, stays = by_cell(True), by_cell(still & ~moved)
        moves = (by_cell(moved & ~still) > stays) & (by_cell(moved) > _MOVED * every)
        held = np.convolve(stays, [1, 1]) > _STILL * np.convolve(every, [1, 1]) + _FAINT * step**2
        goes = ~held & (np.convolve(moves, [1, 1]) > 0)
        if not goes.any():
            return axis
        whole = round(pixels / step)
        # Blank rows between moving ones go too, or a face would stretch around its features.
        goes |= ~held & (np.interp(borders, borders[goes | held], goes[goes | held]) > 0.5)
        wanted = np.full(len(borders), np.nan)
        kept = goes & (borders + whole >= 0) & (borders + whole <= axis.cells)
        wanted[borders[kept] + whole] = nudges[kept] + pixels / step - whole
        wanted[held] = nudges[held]
        wanted[[0, -1]] = nudges[[0, -1]]
        known = np.isfinite(wanted)
        slack = borders * (1 - _NARROWEST)
        places = np.interp(borders, borders[known], wanted[known]) + slack
        places = np.maximum.accumulate(places).clip(max=places[-1]) - slack
        mirror = axis.mirror + whole if axis.mirror and goes[int(axis.mirror)] else axis.mirror
        return replace(axis, nudges=tuple(places.round(6).tolist()), mirror=mirror, moved=whole)


def _shift(first: Floats, second: Floats) -> tuple[float, float]:
    """How far down and across most of `first` has gone in `second`, in pixels."""
    spectrum = (np.fft.rfft2(second) * np.fft.rfft2(first).conj()).sum(0)
    match = np.fft.irfft2(spectrum, first.shape[1:])
    y, x = np.unravel_index(match.argmax(), match.shape)
    return _peak(match[:, x], int(y)), _peak(match[y], int(x))


def _peak(values: np.ndarray, place: int) -> float:
    """Between samples, and as a shift either way around."""
    before, best, after = values.take([place - 1, place, place + 1], mode="wrap")
    between = float((after - before) / (4 * best - 2 * before - 2 * after + 1e-9))
    half = len(values) // 2
    return (place + half) % len(values) - half + (between if abs(between) > 0.08 else 0)


def _sampled_at(planes: Floats, down: float, across: float) -> Floats:
    for axis, shift in ((1, down), (2, across)):
        whole, part = divmod(shift, 1)
        near = np.roll(planes, -int(whole), axis)
        planes = near + (np.roll(near, -1, axis) - near) * np.float32(part)
    return planes
