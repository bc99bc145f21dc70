"""Distances between points of a colour space, each given as (count, 3)."""

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Floats

# Worked out at once: few enough to stay in cache, and on one BLAS thread. The others would spin.
_AT_ONCE = 3 * 2**14


def distance(first: Floats, second: Floats) -> Floats:
    """Along the last axis, with broadcasting."""
    gap = first - second
    length: Floats = np.sqrt(np.einsum("...c,...c->...", gap, gap))
    return length


def nearest(points: Floats, candidates: Floats) -> NDArray[np.intp]:
    """For each of `points`, the index of the nearest of `candidates`."""
    return Measured(points).nearest(candidates)


class Measured:
    """Points that are to be measured against others, again and again.

    |p - c|^2 is |p|^2 - 2 p.c + |c|^2, so all their squared distances are one product of matrices.
    """

    def __init__(self, points: Floats) -> None:
        self._rows = np.empty((5, len(points)), np.float32)
        self._rows[:3], self._rows[4] = points.T, 1
        places = self._rows[:3]
        # About their middle, where rounding costs least.
        self._middle = places.sum(axis=1) / max(1, len(points))
        places -= self._middle[:, None]
        np.square(places).sum(axis=0, out=self._rows[3])

    def nearest(self, candidates: Floats) -> NDArray[np.intp]:
        # A distance's last bits give way to its candidate's index, so the least brings that along.
        planes, indices = self._planes(candidates), np.arange(len(candidates), dtype=np.int32)
        spare = (1 << (len(candidates) - 1).bit_length()) - 1
        found, block = np.empty(self._rows.shape[1], np.intp), max(1, _AT_ONCE // len(candidates))
        for start in range(0, len(found), block):
            keys = (planes @ self._rows[:, start : start + block]).view(np.int32)
            keys &= ~spare
            keys |= indices[:, None]
            found[start : start + block] = keys.min(axis=0) & spare
        return found

    def _planes(self, others: Floats) -> Floats:
        planes, places = np.empty((len(others), 5), np.float32), others - self._middle
        planes[:, :3], planes[:, 3], planes[:, 4] = -2 * places, 1, np.square(places).sum(axis=1)
        return planes
