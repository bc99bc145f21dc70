"""Finds the cells where detail crowds, and keeps their samples for the second network."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise, starmap

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Floats, Mask
from spritewright.color.codes import packed, unpacked
from spritewright.grid.axes import Grid
from spritewright.grid.neighbours import NO_WRAP, grown, padded, windows
from spritewright.grid.samples import SIDE, Samples

_AMOUNTS, _THRESHOLDS = (0, 0.5, 1), (0.6, 0.42, 0.33)
"""The crowding above which cells may change, for each amount of simplifying."""

_SIDES, _POWERS = (48, 72), (3.2, 1)
_WINDOW = 7
_CORNERS = [0, SIDE - 1, SIDE * (SIDE - 1), SIDE**2 - 1]


@dataclass(frozen=True, eq=False)
class Crowd:
    """The crowded cells of a frame, and their neighbours. Each array has a row for each."""

    rows: NDArray[np.intp]
    columns: NDArray[np.intp]
    samples: Samples
    crowded: Mask

    @staticmethod
    def joined(crowds: Iterable["Crowd"]) -> "Crowd":
        first, *others = crowds
        parts = ((c.rows, c.columns, c.samples, c.crowded) for c in (first, *others))
        return Crowd(*map(np.concatenate, zip(*parts, strict=True))) if others else first

    def moved(self, down: int, across: int) -> "Crowd":
        return Crowd(self.rows + down, self.columns + across, self.samples, self.crowded)


def find_crowds(
    samples: Samples,
    amount: float,
    kept: tuple[slice, slice] = np.s_[:, :],
    is_opaque: bool = False,
) -> list[Crowd]:
    """In the `kept` part of each frame of a stack. Cells up to seven away from it have a say."""
    threshold = float(np.interp(amount, _AMOUNTS, _THRESHOLDS))
    crowded = crowding(samples.transpose(1, 2, 0, 3, 4), is_opaque) > threshold
    listed = np.zeros(samples.shape[:3], bool)
    listed[:, *kept] = grown(crowded, 1, NO_WRAP)[kept].transpose(2, 0, 1)
    places = np.flatnonzero(listed)
    frames, rows, columns = np.unravel_index(places, listed.shape)
    own = samples.reshape(-1, *samples.shape[3:]).take(places, 0)
    is_crowded = crowded.transpose(2, 0, 1).take(places)
    parts = starmap(slice, pairwise(np.searchsorted(frames, np.arange(len(samples) + 1))))
    return [Crowd(rows[part], columns[part], own[part], is_crowded[part]) for part in parts]


def amount_for(grid: Grid, simplify: float) -> float:
    """A small sprite has less room for detail than a scene, so the same setting does more there."""
    if not grid.x.nudges:
        return simplify
    power = np.interp(max(grid.x.cells, grid.y.cells), _SIDES, _POWERS)
    return float(1 - (1 - simplify) ** power)


def crowding(samples: Samples, is_opaque: bool = False) -> Floats:
    """For each cell: near 0.3 along a lone line, and near 1 where every cell holds an edge."""
    codes = samples.view("<u4")[..., 0]
    darkest, lightest = codes[..., -2].copy(), codes[..., -1].copy()
    if not is_opaque:
        # On the silhouette both are the figure's, and the edge is the one against nothing.
        darkest *= reduce(np.minimum, (codes[..., corner] for corner in _CORNERS)) >= 2**31
        lightest *= lightest >= 2**31
    first, second = unpacked(darkest), unpacked(lightest)
    gaps = packed(np.maximum(first, second) - np.minimum(first, second))
    pairs = (gaps & 0xFF00FF) + (gaps >> 8 & 0xFF00FF)
    contrast = (pairs + (pairs >> 16)).astype(np.uint16)
    boldest = windows(padded(contrast, _WINDOW // 2, NO_WRAP), _WINDOW, np.maximum)
    busy = np.minimum(contrast / (np.float32(0.5) * boldest + 0.06 * 1020), 1)
    return np.asarray(windows(padded(busy, _WINDOW // 2, NO_WRAP), _WINDOW, np.add) / _WINDOW**2)
