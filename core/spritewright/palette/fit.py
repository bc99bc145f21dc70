"""Chooses a palette from a census: the source's flat colours first, then whatever they miss."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Colors, Floats
from spritewright.color.codes import Tally, distinct, to_codes, to_colors
from spritewright.color.oklab import nearest
from spritewright.palette.census import Census
from spritewright.palette.clusters import group_means, spread, squared_gaps
from spritewright.palette.flats import without_ramps
from spritewright.palette.hairlines import HAIRLINE_TOLERANCE
from spritewright.palette.space import from_points, to_points

AREA_TOLERANCE = 0.012
"""How far (see `space`) a cell of a gradient may move, while there are colours to spare."""

STRAY_TOLERANCE = 0.03
"""The same for a rare colour beside a common one."""

DETAIL_TOLERANCE = 0.08
"""The same for a cell on an edge or a line: enough to land on the colour that it just missed."""

_FEW_FLATS = 48
_ACCENT = 0.2
"""How vivid a small feature is, and how far from the rest, to get a colour."""
_NONE = np.empty((0, 3), np.float32)


@dataclass(frozen=True)
class _Points:
    """Groups of similar colours."""

    lab: Floats
    weight: Floats
    tolerance: Floats


def fit_colors(census: Census, limit: int, may_drop_flats: bool) -> Colors:
    """At most `limit` colours, from dark to light.

    Where those cannot cover the census within tolerance, a fit that `may_drop_flats` chooses
    afresh, with more care for a short palette; any other keeps the flat colours and adds what it
    can.
    """
    count = sum(map(len, census.kinds))
    if census.is_pixel_art(limit) or not count:
        return by_lightness(census.every.colors)
    flats = _flats(census)
    points = _points(census, coarse=may_drop_flats and limit <= 32 and count > 4096)
    if not may_drop_flats or len(flats) <= limit:
        kept = flats.most(limit - limit // 8 if len(flats) > limit else limit).colors
        colors, missed = _cover(points, kept, limit)
        # Giving up a flat colour pays only if more cells than its own are left unserved.
        if not may_drop_flats or missed <= min(flats.counts, default=0):
            return by_lightness(_in_use(colors, points, census))
    return by_lightness(_compromise(points, flats, limit))


def by_lightness(colors: Colors) -> Colors:
    colors = to_colors(distinct(to_codes(colors))[0])
    return colors[np.argsort(to_points(colors)[:, 0], kind="stable")]


def _flats(census: Census) -> Tally:
    # A thin line may be even only where it is pale. But guesses seldom agree: these are its ink.
    lines = census.hairlines
    even = (census.even + lines.where(lines.counts >= max(8, lines.counts.sum() / 4))).most(1024)
    return even if len(even) <= _FEW_FLATS else without_ramps(even)


def _points(census: Census, coarse: bool) -> _Points:
    fine, rough = (0xF8F8F8, 0xF0F0F0) if coarse else (0xFCFCFC, 0xF8F8F8)
    labs, weights = zip(
        _grouped(census.areas, fine),
        _grouped(census.details, rough),
        _grouped(census.hairlines, rough),
        strict=True,
    )
    tolerances = np.array([AREA_TOLERANCE, DETAIL_TOLERANCE, HAIRLINE_TOLERANCE], np.float32)
    tolerance = tolerances.repeat([*map(len, labs)])
    tolerance[_strays(labs[0], weights[0])] = STRAY_TOLERANCE
    return _Points(np.vstack(labs), np.hstack(weights), tolerance)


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


def _cover(points: _Points, kept: Colors, limit: int) -> tuple[Colors, float]:
    """Adds to `kept` until every point has a colour within its tolerance; see `spread`."""
    fixed = to_points(kept)
    added, missed = spread(points.lab, points.weight, points.tolerance, fixed, limit)
    if len(added):
        # Each new colour moves to the middle of its own points, which averages noise away.
        centres = np.r_[fixed, added]
        groups = nearest(points.lab, centres)
        trust = points.weight / points.tolerance**2
        means, totals = group_means(points.lab, trust, groups, len(centres))
        added = means[len(fixed) :][totals[len(fixed) :] > 0]
    return np.r_[kept, from_points(added)], missed


def _in_use(colors: Colors, points: _Points, census: Census) -> Colors:
    used = np.any([kind.count(to_codes(colors)) for kind in census.kinds], axis=0)
    used[nearest(points.lab, to_points(colors))] = True
    return colors[used]


def _compromise(points: _Points, flats: Tally, limit: int) -> Colors:
    """The best few colours for a picture that needs more."""
    centres = _k_means(points, limit)
    if len(accents := _accents(points, centres, (limit + 2) // 8)):
        centres = np.r_[_k_means(points, limit, accents), accents]
    colors = from_points(centres)
    # A group that is largely one flat colour takes it exactly, rather than a muddy mean.
    sizes = np.bincount(nearest(points.lab, centres), points.weight, len(centres))
    owners = nearest(to_points(flats.colors), centres)
    for flat in np.argsort(flats.counts, kind="stable"):
        if flats.counts[flat] >= sizes[owners[flat]] / 5:
            colors[owners[flat]] = flats.colors[flat]
    return colors


def _k_means(points: _Points, limit: int, fixed: Floats = _NONE) -> Floats:
    """Centres that join `fixed`. Area counts for less than it would, or a sky takes them all."""
    lab, weight = points.lab, points.weight**0.6
    centres, _ = spread(lab, weight, points.tolerance, fixed, limit)
    for _ in range(6):
        means, totals = group_means(lab, weight, nearest(lab, np.r_[centres, fixed]), limit)
        centres = means[: len(centres)][totals[: len(centres)] > 0]
    return centres


def _accents(points: _Points, centres: Floats, most: int) -> Floats:
    """Small vivid features, such as eyes, that `centres` would dull."""
    vivid = points.lab[(np.hypot(*points.lab[:, 1:].T) > _ACCENT) & (points.weight >= 2)]
    tolerance = np.full(len(vivid), _ACCENT, np.float32)
    return spread(vivid, np.ones_like(tolerance), tolerance, centres, len(centres) + most)[0]
