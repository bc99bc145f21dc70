"""Chooses a palette from a census: the source's flat colours first, then whatever they miss."""

import numpy as np

from spritewright.arrays import Colors, Floats
from spritewright.color.codes import Tally, distinct, to_codes, to_colors
from spritewright.color.distances import Measured, nearest
from spritewright.palette.census import Census
from spritewright.palette.clusters import group_means, spread
from spritewright.palette.flats import without_ramps
from spritewright.palette.points import Points, points_of
from spritewright.palette.space import from_points, to_points

_FEW_FLATS = 48
_ACCENT = 0.2
"""How vivid a small feature is, and how far from the rest, to get a colour."""
NO_COLORS = np.empty((0, 3), np.uint8)


def fit_colors(
    census: Census, limit: int, may_drop_flats: bool, pinned: Colors = NO_COLORS
) -> Colors:
    """At most `limit` colours, from dark to light, with all of `pinned` among them.

    Where those cannot cover the census within tolerance, a fit that `may_drop_flats` chooses
    afresh, with more care for a short palette; any other keeps the flat colours and adds what it
    can.
    """
    count, room = sum(map(len, census.kinds)), limit - len(pinned)
    if not count or (census.copied and len(census.every.without(pinned)) <= room):
        return by_lightness(np.r_[pinned, census.every.colors])
    flats = flat_colors(census).without(pinned)
    points = points_of(census, coarse=may_drop_flats and limit <= 32 and count > 4096)
    if not may_drop_flats or len(flats) <= room:
        kept = flats.most(room - room // 8 if len(flats) > room else room).colors
        kept = np.r_[pinned, kept]
        added, missed = spread(points.lab, points.weight, points.tolerance, to_points(kept), limit)
        # Giving up a flat colour pays only if more cells than its own are left unserved.
        if not may_drop_flats or missed <= min(flats.counts, default=0):
            return by_lightness(
                np.r_[pinned, _in_use(_settled(points, kept, added), points, census)]
            )
    return by_lightness(compromise(points, flats, limit, pinned))


def by_lightness(colors: Colors) -> Colors:
    colors = to_colors(distinct(to_codes(colors))[0])
    return colors[np.argsort(to_points(colors)[:, 0], kind="stable")]


def flat_colors(census: Census) -> Tally:
    # A thin line may be even only where it is pale. But guesses seldom agree: these are its ink.
    lines = census.hairlines
    even = (census.even + lines.where(lines.counts >= max(8, lines.counts.sum() / 4))).most(1024)
    return even if len(even) <= _FEW_FLATS else without_ramps(even)


def cover(points: Points, kept: Colors, limit: int) -> Colors:
    """Adds to `kept` until every point has a colour within its tolerance; see `spread`."""
    added, _ = spread(points.lab, points.weight, points.tolerance, to_points(kept), limit)
    return _settled(points, kept, added)


def _settled(points: Points, kept: Colors, added: Floats) -> Colors:
    """Each `added` colour moves to the middle of its own points, which averages noise away."""
    if len(added):
        fixed = to_points(kept)
        centres = np.r_[fixed, added]
        groups = nearest(points.lab, centres)
        trust = points.weight / points.tolerance**2
        means, totals = group_means(points.lab, trust, groups, len(centres))
        added = means[len(fixed) :][totals[len(fixed) :] > 0]
    return np.concatenate([kept, from_points(added)])


def _in_use(colors: Colors, points: Points, census: Census) -> Colors:
    used = np.any([kind.count(to_codes(colors)) for kind in census.kinds], axis=0)
    used[nearest(points.lab, to_points(colors))] = True
    return colors[used]


def compromise(points: Points, flats: Tally, limit: int, kept: Colors = NO_COLORS) -> Colors:
    """The best few colours for a picture that needs more. They begin with `kept`."""
    fixed = to_points(kept)
    centres = np.r_[fixed, _k_means(points, limit, fixed)]
    if len(accents := _accents(points, centres, min((limit + 2) // 8, limit - len(kept)))):
        centres = np.r_[fixed, _k_means(points, limit, np.r_[fixed, accents]), accents]
    colors = from_points(centres)
    # A group that is largely one flat colour takes it exactly, rather than a muddy mean.
    sizes = np.bincount(nearest(points.lab, centres), points.weight, len(centres))
    owners = nearest(to_points(flats.colors), centres)
    for flat in np.argsort(flats.counts, kind="stable"):
        if flats.counts[flat] >= sizes[owners[flat]] / 5:
            colors[owners[flat]] = flats.colors[flat]
    colors[: len(kept)] = kept
    return colors


def _k_means(points: Points, limit: int, fixed: Floats) -> Floats:
    """Centres that join `fixed`. Area counts for less than it would, or a sky takes them all."""
    lab, weight = points.lab, points.weight**0.6
    centres, _ = spread(lab, weight, points.tolerance, fixed, limit)
    measured, doubles = Measured(lab), (lab.astype(float), weight.astype(float))
    for _ in range(6 if len(centres) else 0):
        groups = measured.nearest(np.concatenate([centres, fixed]))
        means, totals = group_means(*doubles, groups, limit)
        centres = means[: len(centres)][totals[: len(centres)] > 0]
    return centres


def _accents(points: Points, centres: Floats, most: int) -> Floats:
    """Small vivid features, such as eyes, that `centres` would dull."""
    vivid = points.lab[(np.hypot(*points.lab[:, 1:].T) > _ACCENT) & (points.weight >= 2)]
    tolerance = np.full(len(vivid), _ACCENT, np.float32)
    return spread(vivid, np.ones_like(tolerance), tolerance, centres, len(centres) + most)[0]
