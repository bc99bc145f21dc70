"""`colors="auto"`: the source's flat colours exactly, and a few bands for all that is shaded."""

import numpy as np

from spritewright.arrays import Colors
from spritewright.color.codes import Tally
from spritewright.options.kinds import MAX_COLORS
from spritewright.palette.census import Census
from spritewright.palette.fit import by_lightness, compromise, cover, flat_colors
from spritewright.palette.flats import without_ramps
from spritewright.palette.points import DETAIL_TOLERANCE, points_of

_SIDES, _COLORS = (32, 64, 128), (24, 32, 64)
"""How many colours a picture gets, by the cells along its side."""
_BAND = 0.015  # how far a cell of a gradient may move; see `space`
_FLAT_ART = 0.6  # of its cells are of flat colours
_MOST = MAX_COLORS - 17  # which leaves room for transparency, and for an outline's shades


def color_count(cells: int) -> int:
    """For a frame of that many cells."""
    return round(float(np.interp(cells**0.5, _SIDES, _COLORS)))


def banded_colors(census: Census, count: int, is_shared: bool, pinned: Colors) -> Colors:
    """About `count` colours, from dark to light, with all of `pinned` among them.

    There are more only for flat art that has more, and where a palette that `is_shared` by several
    frames would otherwise have nothing near some colour.
    """
    cells = sum(kind.counts.sum() for kind in census.kinds)
    if not cells:
        return by_lightness(pinned)
    flats = flat_colors(census)
    own = _worth_keeping(without_ramps(flats), cells, count).without(pinned)
    kept = np.r_[pinned, own.most(max(0, _MOST - 2 - len(pinned))).colors]
    points = points_of(census, coarse=sum(map(len, census.kinds)) > 4096, area_tolerance=_BAND)
    limit = min(MAX_COLORS, max(count, len(kept) + 2 * (len(kept) >= count)))
    colors = compromise(points, flats, limit, kept)
    if is_shared:
        colors = cover(points.with_tolerance(DETAIL_TOLERANCE), colors, _MOST)
    return by_lightness(colors)


def _worth_keeping(flats: Tally, cells: float, count: int) -> Tally:
    if flats.counts.sum() > _FLAT_ART * cells:
        return flats.where(flats.counts >= 1)
    return flats.where(flats.counts >= 4).most(count // 2)
