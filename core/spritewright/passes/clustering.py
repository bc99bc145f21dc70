"""Finds the main colours among those of one material."""

import numpy as np

from spritewright.arrays import Colors, Floats
from spritewright.color.distances import distance, nearest
from spritewright.color.oklab import to_oklab
from spritewright.palette.clusters import group_means, spread

_LIGHTNESS, _HUE, _UNLIT = 0.42, 1.5, 2.5
"""Lightness counts for little in a texture, where much of it is painted shading. A sky has no
bands of light, and needs more colours."""
_STRANGE = 1.7
"""A colour so many tolerances from every swatch gets its own, though it be as small as an eye."""
TOLERANCE = 0.085
_MOST = 16  # for one material
_FEWEST_CELLS, _LEAST_SHARE = 0.3, 0.004


def points_of(colors: Colors, is_lit: bool) -> Floats:
    """Where colours are compared. The shades of one paint differ there in lightness alone."""
    lab = to_oklab(colors)
    if not is_lit:
        return lab * np.float32(_UNLIT)
    points = np.c_[lab[:, 0] * _LIGHTNESS, lab[:, 1:] * _HUE / (lab[:, :1] + 0.1)]
    return np.asarray(points, np.float32)


def main_colors(points: Floats, weights: Floats, is_lit: bool) -> Floats:
    first = points[[weights.argmax()]]
    tolerance = np.full(len(points), TOLERANCE, np.float32)
    more, _ = spread(points, weights, tolerance, first, _MOST)
    centres = np.concatenate([first, more])
    for _ in range(4):
        centres, totals = group_means(points, weights, nearest(points, centres), len(centres))
        apart = np.where(totals[:, None] < totals, distance(centres[:, None], centres), 9).min(1)
        is_common = totals >= min(_LEAST_SHARE * weights.sum(), totals.max())
        centres = centres[(apart > 0.9 * TOLERANCE) & is_common]
    centres = _without_gradients(centres, points, weights) if is_lit else centres
    strange, _ = spread(points, np.ones_like(weights), _STRANGE * tolerance, centres, 2 * _MOST)
    near = (distance(strange[:, None], points) < TOLERANCE) @ weights
    return np.concatenate([centres, strange[near >= _FEWEST_CELLS]])


def _without_gradients(centres: Floats, points: Floats, weights: Floats) -> Floats:
    """Two of one hue become one, if the texture has all the shades between them too."""
    kept: list[Floats] = []
    for centre in centres:
        for index, other in enumerate(kept):
            gap, middle = distance(centre, other), (centre + other) / 2
            first, between, last = (
                distance(np.array([centre, middle, other])[:, None], points) < gap / 4
            ) @ weights
            (a, b), (c, d) = centre[1:], other[1:]
            is_of_one_hue = abs(a * d - b * c) < 0.02 * np.hypot(*middle[1:]) + 1e-4
            if gap < 2 * TOLERANCE and is_of_one_hue and between > 0.3 * min(first, last):
                kept[index] = (centre * first + other * last) / (first + last + 1e-9)
                break
        else:
            kept.append(centre)
    return np.array(kept, np.float32)
