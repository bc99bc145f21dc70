"""Finds the cells where detail crowds, and keeps their samples for the second network."""

from collections.abc import Iterable
from dataclasses import dataclass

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

    rows: NDArray[np.int32]
    columns: NDArray[np.int32]
    samples: Samples
    crowded: Mask

    @staticmethod
    def of(samples: Samples, amount: float, kept: tuple[slice, slice] = np.s_[:, :]) -> "Crowd":
        """Of the `kept` part of `samples`. Cells up to seven away from it have a say."""
        crowded = crowding(samples) > np.interp(amount, _AMOUNTS, _THRESHOLDS)
        rows, columns = np.nonzero(grown(crowded, 1, NO_WRAP)[kept])
        places = rows.astype(np.int32), columns.astype(np.int32)
        return Crowd(*places, unpacked(packed(samples)[kept][places]), crowded[kept][places])

    @staticmethod
    def joined(crowds: Iterable["Crowd"]) -> "Crowd":
        parts = ((c.rows, c.columns, c.samples, c.crowded) for c in crowds)
        return Crowd(*map(np.concatenate, zip(*parts, strict=True)))

    def moved(self, down: int, across: int) -> "Crowd":
        return Crowd(self.rows + down, self.columns + across, self.samples, self.crowded)


def amount_for(grid: Grid, simplify: float) -> float:
    """A small sprite has less room for detail than a scene, so the same setting does more there."""
    if not grid.x.nudges:
        return simplify
    power = np.interp(max(grid.x.cells, grid.y.cells), _SIDES, _POWERS)
    return float(1 - (1 - simplify) ** power)


def crowding(samples: Samples) -> Floats:
    """(rows, columns): near 0.3 along a lone line, and near 1 where every cell holds an edge."""
    codes = packed(samples)
    darkest, lightest = codes[..., -2].copy(), codes[..., -1].copy()
    # On the silhouette both are the figure's, and the edge is the one against nothing.
    darkest *= np.minimum.reduce([codes[..., corner] for corner in _CORNERS]) >= 2**31
    first, second = unpacked(darkest), unpacked(lightest * (lightest >= 2**31))
    gaps = packed(np.maximum(first, second) - np.minimum(first, second))
    pairs = (gaps & 0xFF00FF) + (gaps >> 8 & 0xFF00FF)
    contrast = ((pairs & 0xFFFF) + (pairs >> 16)).astype(np.float32) / 1020
    boldest = windows(padded(contrast, _WINDOW // 2, NO_WRAP), _WINDOW, np.maximum)
    busy = np.minimum(contrast / (0.5 * boldest + 0.06), 1)
    return np.asarray(windows(padded(busy, _WINDOW // 2, NO_WRAP), _WINDOW, np.add) / _WINDOW**2)
