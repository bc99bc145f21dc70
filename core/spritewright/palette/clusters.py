"""Picks and refines centres among weighted points of a colour space."""

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Floats
from spritewright.color.distances import nearest


def group_means(
    lab: NDArray[np.number], weight: NDArray[np.floating], groups: NDArray[np.intp], count: int
) -> tuple[Floats, Floats]:
    totals = np.bincount(groups, weight, count)
    sums = np.array([np.bincount(groups, weight * channel, count) for channel in lab.T])
    return (sums / np.maximum(totals, 1e-9)).astype(np.float32).T, totals.astype(np.float32)


def spread(
    lab: Floats, weight: Floats, tolerance: Floats, fixed: Floats, limit: int
) -> tuple[Floats, float]:
    """Picks points one by one, always the one that the colours so far serve worst.

    Also gives the weight of the points that are still beyond their tolerance at the limit.
    """
    gaps = np.ones(len(lab), np.float32)
    if len(fixed):
        gaps = np.square(lab.T - fixed.T.take(nearest(lab, fixed), 1)).sum(axis=0)
    channels, slack = np.ascontiguousarray(lab.T), tolerance**2
    picked: list[Floats] = []
    while True:
        if len(picked) % 16 == 0 and 4 * np.count_nonzero(waiting := gaps > slack) < 3 * len(gaps):
            channels = np.compress(waiting, channels, axis=1)  # The others need no more work.
            gaps, slack, weight = gaps[waiting], slack[waiting], weight[waiting]
        need = gaps * weight
        need *= gaps > slack
        if len(fixed) + len(picked) >= limit or not len(need) or not need[worst := need.argmax()]:
            return np.array(picked, np.float32).reshape(-1, 3), float(weight @ (need > 0))
        picked.append(channels[:, worst])
        np.minimum(gaps, squared_gaps(channels, picked[-1]), out=gaps)


def squared_gaps(channels: Floats, point: Floats) -> Floats:
    """`channels` is (3, count), which is several times faster here than (count, 3)."""
    offsets = channels - point[:, None]
    offsets *= offsets
    gaps: Floats = offsets[0] + offsets[1] + offsets[2]
    return gaps
