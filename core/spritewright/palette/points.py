"""A census as weighted points, each with the distance that its cells may move."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Floats
from spritewright.color.codes import Tally, distinct
from spritewright.palette.census import Census
from spritewright.palette.clusters import group_means, squared_gaps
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
    fine, rough = (0xF8F8F8, 0xF0F0F0) if coarse else (0xFCFCFC, 0xF8F8F8)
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
    channels, found = np.ascontiguousarray(lab.T), np.zeros(len(lab), bool)
    for common in np.argsort(-weight, kind="stable")[:24]:
        near = squared_gaps(channels, lab[common]) < STRAY_TOLERANCE**2
        found |= near & (weight < weight[common] / 12)
    return np.flatnonzero(found)


def _grouped(tally: Tally, bits: int) -> tuple[Floats, Floats]:
    """The mean and the weight of each set of colours that agree in `bits`."""
    keys, groups = distinct(tally.codes & np.uint32(bits))
    return group_means(to_points(tally.colors), tally.counts, groups, len(keys))
