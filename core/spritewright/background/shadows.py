"""Turns the shadows that a figure casts on a coloured backdrop into translucent black."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from spritewright.arrays import Mask, Rgba
from spritewright.background.backdrop import LEAST_CHROMA
from spritewright.background.comparison import Comparison
from spritewright.grid.neighbours import NO_WRAP, broad, grown, padded, windows

_FAINT = 0.4  # A darker area with a sharp edge is rather a part of the figure.
_SHARP = 24
_SLACK, _KEY_SLACK = 7, 12  # levels off a pure shade
_PROBE = 4  # pixels into the figure, past its blended rim


def lift_shadows(figure: Rgba, region: Mask, seen: Comparison) -> Mask:
    """Changes `figure`, and returns where: the darker shades of the backdrop beside `region`."""
    shadows = np.zeros_like(region)
    if np.ptp(seen.backdrop.colors, axis=1).min() < LEAST_CHROMA:
        return shadows
    inner = ~grown(region, _PROBE - 1, NO_WRAP)
    probes = np.flatnonzero(inner & grown(~inner, 1, NO_WRAP))
    if np.count_nonzero(_depths(figure, probes, seen)) < 4 * _PROBE:
        return shadows
    depths, places = np.zeros(region.shape, np.uint8), np.flatnonzero(~region)
    depths.put(places, _depths(figure, places, seen))
    around = padded(seen.smoothed, 1, NO_WRAP)
    is_soft = windows(around, 3, np.maximum) - windows(around, 3, np.minimum) <= _SHARP
    shades = (depths > 0) & (is_soft | (depths <= _FAINT * 255))
    areas, count = ndimage.label(broad(shades, 3, NO_WRAP))
    is_shadow = np.zeros(count + 1, bool)
    is_shadow[areas[grown(region, 1, NO_WRAP)]] = True
    is_shadow[0] = False
    shadows[:] = is_shadow.take(areas)
    figure[shadows] = depths[shadows, None] * np.array([0, 0, 0, 1], np.uint8)
    return shadows


def _depths(figure: Rgba, places: NDArray[np.intp], seen: Comparison) -> NDArray[np.uint8]:
    """The alpha of the black that would make each pixel out of the backdrop. 0 if none would."""
    rows, columns = np.divmod(places, figure.shape[1])
    own = [figure[..., n][rows, columns].astype(np.float32) for n in range(3)]
    behind = [seen.behind[..., n][rows, columns].astype(np.float32) for n in range(3)]
    light = sum(map(np.multiply, own, behind)) / sum(map(np.square, behind))
    misses = np.maximum.reduce([np.abs(a - light * b) for a, b in zip(own, behind, strict=True)])
    slack = _KEY_SLACK if seen.backdrop.is_key else min(seen.tolerance, _SLACK)
    is_shade = (misses <= slack) & (light > 0.2) & (light < 1)
    return np.asarray(np.ceil((1 - light) * 255) * is_shade, np.uint8)
