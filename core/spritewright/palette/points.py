"""A census as weighted points, each with the distance that its cells may move."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Floats
from spritewright.color.codes import Tally
from spritewright.palette.census import Census
from spritewright.palette.clusters import group_means
from spritewright.palette.hairlines import HAIRLINE_TOLERANCE
from spritewright.palette.space import to_points

AREA_TOLERANCE = 0.012
"""How far (see `space`) a cell of a gradient may move, while there are colours to spare."""

STRAY_TOLERANCE = 0.03
"""The same for a rare colour beside a common one."""

DETAIL_TOLERANCE = 0.08
"""The same for a cell on an edge or a line: enough to land on the colour that it just missed."""


@dataclass(frozen=True)
class Points:
    """Groups of similar colours."""

    lab: Floats
    weight: Floats
    tolerance: Floats

    def with_tolerance(self, least: float) -> "Points":
        return replace(self, tolerance=np.maximum(self.tolerance, least))


def points_of(census: Census, coarse: bool, area_tolerance: float = AREA_TOLERANCE) -> Points:
    fine, rough = (5, 4) if coarse else (6, 5)
    labs, weights = zip(
        _grouped(census.areas, fine),
        _grouped(census.details, rough),
        _grouped(census.hairlines, rough),
        strict=True,
    )
    tolerances = np.array([area_tolerance, DETAIL_TOLERANCE, HAIRLINE_TOLERANCE], np.float32)
    tolerance = tolerances.repeat([*map(len, labs)])
    tolerance[_strays(labs[0], weights[0])] = STRAY_TOLERANCE
    return Points(np.vstack(labs), np.hstack(weights), tolerance)


def _strays(lab: Floats, weight: Floats) -> NDArray[np.intp]:
    """Rare colours close beside a common one: what noise or JPEG leaves of a flat area."""
    common = np.argsort(-weight, kind="stable")[:24, None]
    rare = np.flatnonzero(weight < weight.max(initial=0) / 12)
    gaps = sum(np.square(channel[rare] - channel[common]) for channel in lab.T)
    return rare[((gaps < STRAY_TOLERANCE**2) & (weight[rare] < weight[common] / 12)).any(axis=0)]


def _grouped(tally: Tally, bits: int) -> tuple[Floats, Floats]:
    """The mean and the weight of each set of colours that agree in each channel's first `bits`."""
    channels, boxes = np.ascontiguousarray(tally.colors.T), np.zeros(len(tally), np.int32)
    for channel in channels[::-1]:
        boxes = boxes << bits | channel >> (8 - bits)
    boxes, is_used = boxes.astype(np.intp), np.zeros(8**bits, bool)
    is_used[boxes] = True
    used, numbers = np.flatnonzero(is_used), np.empty(8**bits, np.int32)
    numbers[used] = np.arange(len(used))
    groups = numbers.take(boxes).astype(np.intp)
    means, totals = group_means(channels.T, tally.counts, groups, len(used))
    return to_points((means + 0.5).astype(np.uint8)), totals
