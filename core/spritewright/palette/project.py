"""One palette for many pictures, in which each has the same say whatever its size."""

from collections.abc import Sequence

import numpy as np

from spritewright.arrays import Colors, Floats
from spritewright.color.codes import Tally, distinct, to_colors
from spritewright.color.distances import distance, nearest
from spritewright.palette.space import to_points

_SHADE = 0.04
"""Colours closer than this (see `space`) need no entry each."""
_FAR = 0.15
"""A colour this far from every entry is drawn as a plainly different one."""
_MAIN = 0.1
"""The share of a picture that its main colours cover, at least."""
_NOTICED = 0.01
_MOST_EXACT, _MOST_GROUPS, _MOST_CANDIDATES = 256, 64, 1024


def distinct_colors(seen: Tally) -> Tally:
    """A picture's colours, as shares of 1. Pixel art keeps all of its own."""
    kept = seen if len(seen) <= _MOST_EXACT else _grouped(seen, _MOST_GROUPS)
    return Tally(kept.codes, kept.counts / max(1, kept.counts.sum()))


def additions(palette: Colors, pictures: Sequence[Tally], limit: int, count: int) -> Colors:
    """What to append to `palette`, which may be empty, for the `distinct_colors` of `pictures`.

    A colour with nothing near it may take any room up to `limit`. Mere shades leave room for one
    more picture than the `count` that use the palette so far.
    """
    every = _pooled(pictures)
    if not len(every) or (not len(palette) and len(every) <= limit):
        return every.colors
    votes = _grouped(_pooled([_votes(picture) for picture in pictures]), _MOST_CANDIDATES, 0.01)
    main = _pooled([picture.where(picture.counts >= _NOTICED) for picture in pictures])
    main = _grouped(Tally(main.codes, np.sqrt(main.counts)), _MOST_CANDIDATES, 0.01)
    colors = _extended(palette, main, limit, _FAR)
    colors = _extended(colors, votes, max(1, limit * count // (count + 1)), _SHADE)
    return colors[len(palette) :]


def missing_color(picture: Tally, palette: Colors) -> Colors | None:
    """(3,): the commonest colour that `palette` has nothing near, if such colours matter."""
    missed = picture.where(_gaps(to_points(picture.colors), palette) > _FAR)
    return missed.most(1).colors[0] if missed.counts.sum() >= _MAIN else None


def _votes(picture: Tally) -> Tally:
    """They add up to 1. Area counts for less than it would, or a sky outvotes an eye."""
    weights = np.sqrt(picture.counts)
    return Tally(picture.codes, weights / max(weights.sum(), 1e-9))


def _pooled(tallies: Sequence[Tally]) -> Tally:
    tallies = [Tally(), *tallies]
    codes = np.concatenate([tally.codes for tally in tallies])
    return Tally.of(codes, np.concatenate([tally.counts for tally in tallies]))


def _grouped(colors: Tally, most: int, radius: float = _SHADE) -> Tally:
    """The commonest colours, each with the weight of those around it."""
    if not len(colors):
        return colors
    order = np.argsort(-colors.counts, kind="stable")
    codes, counts = colors.codes[order], colors.counts[order]
    bins = distinct(codes & np.uint32(0xF8F8F8))[1]
    first = np.unique(bins, return_index=True)[1]
    codes, counts = codes[first], np.bincount(bins, counts).astype(np.float64)
    points, waiting, leaders = to_points(to_colors(codes)), counts.copy(), list[int]()
    while len(leaders) < most and waiting.any():
        leaders.append(int(waiting.argmax()))
        waiting[distance(points, points[leaders[-1]]) <= radius] = 0
    return Tally.of(codes[leaders][nearest(points, points[leaders])], counts)


def _extended(palette: Colors, wanted: Tally, limit: int, tolerance: float) -> Colors:
    """Appends, one by one, the colour beyond `tolerance` that most lessens the error of all."""
    points = to_points(wanted.colors)
    between, gaps = distance(points[:, None], points), _gaps(points, palette)
    picked: list[int] = []
    while len(palette) + len(picked) < limit and (gaps > tolerance).any():
        gains = np.maximum(gaps**2 - between**2, 0) @ wanted.counts
        picked.append(int(np.where(gaps > tolerance, gains, -1).argmax()))
        gaps = np.minimum(gaps, between[picked[-1]])
    return np.vstack([palette, wanted.colors[picked]])


def _gaps(points: Floats, palette: Colors) -> Floats:
    if not len(palette):
        return np.full(len(points), 2, np.float32)
    entries = to_points(palette)
    return distance(points, entries[nearest(points, entries)])
