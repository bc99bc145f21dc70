"""Picks and refines centres among weighted points of a colour space."""

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Floats
from spritewright.color.oklab import distance, nearest


def group_means(
    lab: Floats, weight: NDArray[np.floating], groups: NDArray[np.intp], count: int
) -> tuple[Floats, Floats]:
    totals = np.bincount(groups, weight, count)
    sums = np.column_stack([np.bincount(groups, weight * channel, count) for channel in lab.T])
    means = sums / np.maximum(totals, 1e-9)[:, None]
    return means.astype(np.float32), totals.astype(np.float32)


def spread(
    lab: Floats, weight: Floats, tolerance: Floats, fixed: Floats, limit: int
) -> tuple[Floats, float]:
    """Picks points one by one, always the one that the colours so far serve worst.

    Also gives the weight of the points that are still beyond their tolerance at the limit.
    """
    gaps = np.ones(len(lab), np.float32)
    if len(fixed):
        gaps = distance(lab, fixed[nearest(lab, fixed)]) ** 2
    channels, slack = np.ascontiguousarray(lab.T), tolerance**2
    picked: list[Floats] = []
    while True:
        if len(picked) % 16 == 0:  # Points that are served need no more work.
            waiting = gaps > slack
            channels = np.compress(waiting, channels, axis=1)
            gaps, slack, weight = gaps[waiting], slack[waiting], weight[waiting]
        need = (gaps > slack) * gaps * weight
        if not need.any() or len(fixed) + len(picked) >= limit:
            return np.array(picked, np.float32).reshape(-1, 3), float(weight[need > 0].sum())
        picked.append(channels[:, need.argmax()])
        np.minimum(gaps, squared_gaps(channels, picked[-1]), out=gaps)


def squared_gaps(channels: Floats, point: Floats) -> Floats:
    """`channels` is (3, count), which is several times faster here than (count, 3)."""
    offsets = channels - point[:, None]
    gaps: Floats = np.einsum("cn,cn->n", offsets, offsets)
    return gaps
