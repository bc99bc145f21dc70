"""Matches a source's colours to a palette that the user gave, as an artist would recolour it.

All are matched at once: each should look like itself, and each step between two neighbours like
that step. So a ramp of shades goes to a ramp. `costs` says what looks alike.
"""

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Colors, Floats
from spritewright.color.codes import to_codes
from spritewright.color.distances import distance
from spritewright.palette.costs import color_costs, ramp_costs, space_for, step_costs
from spritewright.palette.inks import Inks
from spritewright.palette.labelling import cheapest_labels
from spritewright.palette.mapping import Palette
from spritewright.palette.space import to_points

_OPTIONS = 6
"""An ink chooses among so many of the likest colours."""
_ALREADY_THERE = 0.015
_LEAST_SHARE, _SHORT_OUTLINE = 0.05, 16
"""Two inks are neighbours if they share so much of the shorter outline. A speck's counts as 16."""


def match_palette(colors: Colors, inks: Inks) -> Palette:
    space = space_for(colors)
    costs = color_costs(inks.colors, colors, space)
    strays = ramp_costs(space(inks.colors), space(colors), inks.weights, costs)
    costs += strays
    _hold_matches(costs, inks.colors, colors)
    # A step is best kept by another shade of the ramp, so those come before likelier hues.
    options = np.argsort(costs + 2 * strays, axis=1, kind="stable")[:, :_OPTIONS]
    pairs, felt = _neighbours(inks)
    are_regions = inks.are_flat[pairs[0]] & inks.are_flat[pairs[1]]
    steps = step_costs(inks.colors, colors, space, pairs, options, are_regions)
    labels = cheapest_labels(
        np.take_along_axis(costs, options, axis=1),
        np.hstack([pairs, pairs[::-1]]),
        np.concatenate([steps, steps.swapaxes(1, 2)]) * felt.reshape(-1, 1, 1),
    )
    return Palette(colors, space, inks.colors, options[np.arange(len(labels)), labels])


def _hold_matches(costs: Floats, inks: Colors, palette: Colors) -> None:
    """Leaves no other choice to an ink that is in the palette already, or all but."""
    closest = Palette(palette).choose(to_codes(inks))
    held = distance(to_points(inks), to_points(palette)[closest]) < _ALREADY_THERE
    costs[held] = np.inf
    costs[held, closest[held]] = 0


def _neighbours(inks: Inks) -> tuple[NDArray[np.intp], Floats]:
    """Both (2, count): the pairs of inks that meet, and how much that matters to each of them."""
    outlines = inks.borders.sum(axis=1)
    shares = inks.borders / np.minimum.outer(outlines, outlines).clip(min=_SHORT_OUTLINE)
    pairs = np.array(np.nonzero(np.triu(shares >= _LEAST_SHARE)))
    # Two flat regions need to differ even where they meet along a short way.
    share = shares[pairs[0], pairs[1]] ** np.where(inks.are_flat[pairs].all(axis=0), 0.5, 1)
    weights = inks.weights[pairs]  # The smaller of the two gives way.
    return pairs, (share * weights.min(axis=0) / weights).astype(np.float32)
