"""Keeps a cell as it was for as long as its source holds still."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from spritewright.arrays import Floats, Mask, Rgba
from spritewright.color.alpha import premultiplied
from spritewright.color.codes import RGB, packed, unpacked
from spritewright.grid.axes import Grid
from spritewright.grid.neighbours import difference, padded, windows
from spritewright.pixelizer.cells import Cells
from spritewright.pixelizer.grain import Grain
from spritewright.pixelizer.likeness import alike

_NOISE = 2.5
"""The noise that is always ignored, as a standard deviation in levels for each source pixel."""
_LOUDEST_NOISE = 12.0
"""Louder noise is measured and ignored up to this. Beyond it, the whole picture is moving."""
_SIGMAS = 4.5
_QUARTILES = np.array([0.25, 0.75])
_BORROWED = 48
_PIXEL_ART_COLORS = 64


class _Past(NamedTuple):
    """Each cell when it was last redrawn, however long ago, so that slow changes add up."""

    source: Rgba
    drawn: Rgba
    painted: Rgba


class Stillness:
    """The memory of one animation. Give it the frames in order; it holds a few frames' worth."""

    def __init__(self) -> None:
        self._pasts: dict[int, _Past] = {}
        self._firsts: dict[int, _Past] = {}
        self._grains: dict[int, Grain] = {}

    def steady(self, cells: Cells, painted: Rgba, place: int = 0) -> Rgba:
        """`painted`, with still cells as they last were at this `place` of a sheet."""
        source = premultiplied(cells.means)
        now = _Past(source, cells.drawn, painted)
        first = self._firsts.setdefault(place, now) if cells.grid.x.nudges else now
        if past := self._pasts.get(place):
            stirred = packed(source) != packed(self._grains[place].last)
            loudest = _LOUDEST_NOISE * _quieting(cells.step)
            grain = self._grains[place].measure(source, loudest, 1 + _SIGMAS * loudest)
            moved = _moved(cells, source, past, grain) & stirred | _ghosts(cells, past)
            kept = zip(map(packed, now), map(packed, past), strict=True)
            now = _Past(*(unpacked(np.where(moved, new, old)) for new, old in kept))
        else:
            self._grains[place] = Grain(source, cells.wraps)
        if first.source is not source and cells.grid.follows_motion:
            now = _as_at_first(now, source, first, cells.grid)
        self._pasts[place] = now
        return now.painted


def _as_at_first(now: _Past, source: Rgba, first: _Past, grid: Grid) -> _Past:
    """A part that a fitted grid has followed is painted as it was in the first frame."""
    shift = grid.y.moved or 0, grid.x.moved or 0
    there = _Past(*(np.roll(each, shift, (0, 1)) for each in first))
    same = alike(source, there.source)[..., None]
    return _Past(*(np.where(same, old, new) for new, old in zip(now, there, strict=True)))


def _moved(cells: Cells, source: Rgba, past: _Past, grain: Floats) -> Mask:
    size = difference(source, past.source)
    if cells.copied and (cells.step > 1 or Image.fromarray(source).getcolors(_PIXEL_ART_COLORS)):
        return size > 0  # Pixel art has no noise: its faintest change is meant.
    noise = np.maximum(grain, _noise(size[source[..., 3] > 0], cells.step))
    moved: Mask = size > 1 + _SIGMAS * noise
    # A faint change that its neighbours share is a fade or a shadow: noise would cancel out.
    faint = (source.astype(np.int16) - past.source) * ~moved[..., None]
    by_chance = (7 + 3 * _SIGMAS * noise).astype(np.int16)[..., None]
    shared = np.abs(windows(padded(faint, 1, cells.wraps), 3, np.add)) > by_chance
    moved |= (shared.view(np.uint32)[..., 0] > 0) & (size > 1)
    # A source that shows a flat colour exactly has no noise there to ignore.
    redrawn = difference(cells.drawn, past.drawn) * (size > 0)
    unsure = ~moved & (redrawn > 1)
    moved[unsure] = _is_flat(cells, unsure)
    # Amid motion, a cell whose mean is nearly the same is so by chance.
    around = windows(padded(moved.view(np.uint8), 2, cells.wraps), 5, np.add)
    return moved | (around > 12) & (redrawn > _SIGMAS * noise) | (around > 21) & (size > 0)


def _ghosts(cells: Cells, past: _Past) -> Mask:
    """Flat cells that had borrowed the colour of something beside them, which has now gone."""
    found: Mask = (packed(cells.drawn) == packed(cells.means)) & (cells.means[..., 3] == 255)
    found &= difference(past.drawn, cells.means) > _BORROWED
    found[found] = _is_flat(cells, found)
    return found


def _is_flat(cells: Cells, which: Mask) -> Mask:
    """Whether each of those cells is clear, or has the mean of one of the source's flat colours."""
    codes = packed(cells.means)[which]
    return (codes <= RGB) | (cells.even.count(codes & RGB) >= 4)


def _noise(changes: NDArray[np.uint8], step: float) -> float:
    """The standard deviation of the change that noise makes in a cell's mean, all over."""
    quieting = _quieting(step)
    low, high = np.searchsorted(np.bincount(changes).cumsum(), len(changes) * _QUARTILES)
    # The quartiles of the largest of three normal values are 0.9 and 1.7. Motion is less even.
    heard = float(low) / 0.9
    louder = high <= 2 * low + 1 and _NOISE * quieting < heard <= _LOUDEST_NOISE * quieting
    return heard if louder else _NOISE * quieting


def _quieting(step: float) -> float:
    """Averaging over a cell quiets noise; comparing two frames adds theirs."""
    return math.sqrt(2) / step
