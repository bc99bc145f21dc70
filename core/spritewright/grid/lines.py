"""Along one axis: the lines on which edges gather, their spacing, and the cells between them."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spritewright.grid.edges import BINS, Profile
from spritewright.grid.mesh import Places

SLACKS = 0.04, 0.12
"""How much cells vary in size, as a share of it: in an enlargement, and in generated art."""

_BELL = np.exp(-0.5 * (np.arange(-2 * BINS, 2 * BINS + 1) / (0.65 * BINS)) ** 2)
_JITTER = 0.2  # pixels: how well a gap is measured
_STRAYS = 0.08  # the share of gaps that end on something other than a cell's border
_REACH = 5  # lines: all but one of so many in a row may be strays
_THIN = 0.65  # of a cell: one that is thinner says nothing of the others' size
_SLIVER = 0.35  # of a cell: anything thinner is not one


@dataclass(frozen=True, eq=False)
class Lines:
    places: Places
    weights: NDArray[np.float64]
    """From 0 for a trace to 1 for a clear line."""

    @property
    def clear(self) -> Places:
        return self.places[self.weights > 0.3]


def find_lines(profile: Profile) -> Lines:
    smooth = np.convolve(profile, _BELL, "same")
    at = np.flatnonzero((smooth[1:-1] > smooth[:-2]) & (smooth[1:-1] >= smooth[2:])) + 1
    if not len(at):
        return Lines(np.empty(0), np.empty(0))
    heights = smooth[at]
    typical = np.square(heights).sum() / heights.sum()
    weights = heights / (heights + 0.25 * typical)
    return Lines(at[weights > 0.05] / BINS, weights[weights > 0.05])


def spacing_odds(lines: Lines, steps: Places, slack: float) -> NDArray[np.float64]:
    """For each of `steps`, the log odds that the gaps are whole cells of it, against chance.

    Gaps of one cell are the commonest in real art, which tells a step from its half.
    """
    gaps, counts = np.unique(np.diff(lines.clear), return_counts=True)
    cells = gaps / steps[:, None]
    whole = np.maximum(np.rint(cells), 1)
    variance = slack**2 * whole + (_JITTER / steps[:, None]) ** 2
    density = np.exp(-0.5 * (cells - whole) ** 2 / variance) / np.sqrt(2 * np.pi * variance)
    # By chance, a gap has any length within a factor of e^2.5, evenly on a log scale.
    odds = density / (whole * (whole + 1)) * cells * 2.5
    return np.asarray((np.log((1 - _STRAYS) * odds + _STRAYS) * counts).sum(axis=1))


def cell_borders(lines: Lines, step: float, slack: float, length: float) -> Places:
    """Borders about `step` apart that follow the lines, over a picture of that `length`."""
    if not len(lines.places):
        return _to_both_ends(np.zeros(1), step, length)
    for _ in range(2):  # Counting the cells tells their size better, and that helps the count.
        places, numbers = _numbered(lines, step, slack)
        gaps = np.diff(places)
        full = gaps > _THIN * step
        step = (gaps[full].sum() + step) / (np.diff(numbers)[full].sum() + 1)
    if len(places) > 2:  # If they stray no more than measuring does, the cells are all alike.
        slope, start = np.polyfit(numbers, places, 1)
        if np.std(places - slope * numbers) < _JITTER:
            places, step = start + slope * numbers, slope
    return _to_both_ends(np.interp(np.arange(numbers[-1] + 1), numbers, places), step, length)


def even_borders(profile: Profile, step: float, length: float) -> Places:
    """Borders exactly `step` apart, shifted to where the edges gather."""
    turns = np.exp(2j * np.pi * np.arange(len(profile)) / (BINS * step))
    shift = np.angle((profile * turns).sum()) / (2 * np.pi) * step
    return _to_both_ends(np.array([shift]), step, length)


def agreement(profile: Profile, borders: Places) -> float:
    """1 if every edge is on a border, 0 if they lie anywhere, and -1 if all are mid-cell."""
    phases = np.interp(np.arange(len(profile)) / BINS, borders, np.arange(len(borders)))
    return float((np.cos(2 * np.pi * phases) * profile).sum() / max(profile.sum(), 1e-9))


def _numbered(lines: Lines, step: float, slack: float) -> tuple[Places, NDArray[np.intp]]:
    """The chain of lines that best trades weight for regular gaps, and each one's cell."""
    places, gains = lines.places.tolist(), (6 * lines.weights**1.5).tolist()
    scores, links = list(gains), [-1] * len(places)
    for last, place in enumerate(places):
        for first in range(max(0, last - _REACH), last):
            cells = (place - places[first]) / step
            if cells > _SLIVER:  # Where the grid slips by half a cell, a thin one saves a line.
                whole = max(1, round(cells))
                strain = (cells - whole) ** 2 / (2 * slack**2 * whole + 2 * (_JITTER / step) ** 2)
                score = scores[first] + gains[last] - min(strain, 8)
                if score > scores[last]:
                    scores[last], links[last] = score, first
    chain = [scores.index(max(scores))]
    while links[chain[-1]] >= 0:
        chain.append(links[chain[-1]])
    kept = lines.places[chain[::-1]]
    return kept, np.r_[0, np.rint(np.diff(kept) / step).clip(1).cumsum()].astype(np.intp)


def _to_both_ends(borders: Places, step: float, length: float) -> Places:
    before, after = (
        np.arange(1, math.ceil(room / step - _SLIVER) + 1) * step
        for room in (borders[0], length - borders[-1])
    )
    whole = np.concatenate([borders[0] - before[::-1], borders, borders[-1] + after])
    return whole if len(whole) > 1 else np.array([0, length])
