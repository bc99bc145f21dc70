"""Keeps a place in a short palette for a colour that shows in few of many frames."""

import numpy as np

from spritewright.arrays import Colors, Floats
from spritewright.color.distances import nearest
from spritewright.palette.census import Census
from spritewright.palette.clusters import spread
from spritewright.palette.fit import fit_colors
from spritewright.palette.flats import without_ramps
from spritewright.palette.points import points_of
from spritewright.palette.space import from_points, to_points

_PLAINLY_OFF = 0.05
"""An area that moves so far (see `space`) is seen in another colour."""
_LEAST_CELLS = 4


def fit_with_flashes(census: Census, limit: int, pinned: Colors) -> Colors:
    """As `fit_colors`, but up to an eighth of `limit` goes to areas that it would recolour.

    Among the cells of all the frames, those of one weigh too little to earn a colour.
    """
    colors = fit_colors(census, limit, may_drop_flats=True, pinned=pinned)
    room = min(limit // 8, limit - len(pinned) - 1)
    if room < 1 or not len(colors):
        return colors
    flats = without_ramps(census.even.most(1024))
    flats = flats.where(flats.counts >= _LEAST_CELLS)
    flat_points = to_points(flats.colors)
    found, _ = _missed(flat_points, colors, room)
    flashes = flats.colors[nearest(found, flat_points)] if len(found) else flats.colors[:0]
    areas = points_of(Census(areas=census.areas), coarse=True)
    solid = areas.lab[areas.weight >= _LEAST_CELLS]
    found, is_enough = _missed(solid, np.r_[colors, flashes], room - len(flashes))
    if is_enough:  # Or else the footage is just too rich, and these would be no flashes.
        flashes = np.r_[flashes, from_points(found)]
    if not len(flashes):
        return colors
    return fit_colors(census, limit, may_drop_flats=True, pinned=np.r_[pinned, flashes])


def _missed(points: Floats, colors: Colors, most: int) -> tuple[Floats, bool]:
    """The `points` that `colors` serve worst, and whether those are all that is plainly off."""
    ones = np.ones(len(points), np.float32)
    found, left = spread(points, ones, ones * _PLAINLY_OFF, to_points(colors), len(colors) + most)
    return found, not left
