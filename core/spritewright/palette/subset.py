"""Takes the few colours of a given palette that serve a picture best."""

import numpy as np

from spritewright.arrays import Colors, Floats, Mask
from spritewright.color.codes import Tally, to_codes
from spritewright.palette.costs import color_costs
from spritewright.palette.inks import Inks
from spritewright.palette.match import match_palette


def best_colors(palette: Colors, inks: Inks, limit: int, pinned: Colors, shades: Tally) -> Colors:
    """At most `limit` of `palette`, in its order. It holds `pinned`, and so does the result.

    `shades` are further colours to serve, those that an outline would like.
    """
    whole = match_palette(palette, inks)
    wanted, weights = np.r_[inks.colors, shades.colors], np.r_[inks.weights, np.sqrt(shades.counts)]
    costs = color_costs(wanted, palette, whole.space) * weights[:, None].astype(np.float32)
    fixed = np.zeros(len(palette), bool)
    fixed[(to_codes(pinned)[:, None] == to_codes(palette)).argmax(axis=1)] = True
    # Beginning with the whole palette's match keeps its ramps, if there is room for them.
    chosen = fixed.copy()
    chosen[whole.choose(to_codes(inks.colors))] = True
    chosen[costs[len(inks.colors) :].argmin(axis=1)] = True
    if chosen.sum() > limit:
        while chosen.sum() > limit:
            chosen[np.where(chosen & ~fixed, _losses(costs, chosen), np.inf).argmin()] = False
        _swap_for_better(costs, chosen, fixed)
    return palette[chosen]


def _losses(costs: Floats, chosen: Mask) -> Floats:
    """For each of two or more `chosen` colours, what it would cost to do without it."""
    among = costs[:, chosen]
    best, second = np.partition(among, 1, axis=1)[:, :2].T
    owners = np.flatnonzero(chosen)[among.argmin(axis=1)]
    return np.bincount(owners, second - best, len(chosen)).astype(np.float32)


def _swap_for_better(costs: Floats, chosen: Mask, fixed: Mask) -> None:
    """A colour that now stands for several may do worse than one between them."""
    for color in np.flatnonzero(chosen & ~fixed):
        chosen[color] = False
        others = costs[:, chosen].min(axis=1, initial=np.inf, keepdims=True)
        chosen[np.where(chosen, np.inf, np.minimum(costs, others).sum(axis=0)).argmin()] = True
