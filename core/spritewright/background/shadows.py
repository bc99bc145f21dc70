"""Turns the shadows that a figure casts on its backdrop into translucent black."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from spritewright.arrays import Mask, Rgba
from spritewright.background.backdrop import LEAST_CHROMA
from spritewright.background.comparison import Comparison
from spritewright.grid.neighbours import NO_WRAP, broad, grown, padded, windows

_PROBE = 3  # pixels into the figure, past its blended rim
_LEAST_SHORE = (
    0.25  # of a shadow's edge lies on the backdrop. Less, and it is the figure's shading.
)


class _Shades(NamedTuple):
    """What passes for a shadow. The more hue a backdrop has, the less a figure resembles one."""

    deepest: float
    sharp: int  # levels between neighbours that make an edge
    deepest_with_edge: float
    tint: int  # levels by which the shadow's own colour may differ from black


_ON_KEY, _ON_COLOR = _Shades(0.8, 24, 0.4, 70), _Shades(0.8, 24, 0.4, 0)
_ON_WHITE = _Shades(0.3, 8, 0, 0)


def lift_shadows(figure: Rgba, region: Mask, seen: Comparison) -> Mask:
    """Changes `figure`, and returns where: the darker shades of the backdrop beside `region`."""
    shadows, rule = np.zeros_like(region), _rule(seen)
    inner = ~grown(region, _PROBE - 1, NO_WRAP)
    probes = np.flatnonzero(inner & grown(~inner, 1, NO_WRAP))
    if rule is None or np.count_nonzero(_depths(figure, probes, seen, rule)) < 16:
        return shadows
    depths, places = np.zeros(region.shape, np.uint8), np.flatnonzero(~region)
    depths.put(places, _depths(figure, places, seen, rule))
    around = padded(seen.smoothed, 1, NO_WRAP)
    is_soft = windows(around, 3, np.maximum) - windows(around, 3, np.minimum) <= rule.sharp
    shades = (depths > 0) & (is_soft | (depths <= rule.deepest_with_edge * 255))
    areas, count = ndimage.label(broad(shades | region, 3, NO_WRAP) & shades)
    shore, edge = (
        np.bincount(areas[grown(beyond, 1, NO_WRAP) & shades], minlength=count + 1)
        for beyond in (region, areas == 0)
    )
    is_shadow = shore > _LEAST_SHORE * edge
    is_shadow[0] = False
    shadows[:] = is_shadow.take(areas)
    figure[shadows] = depths[shadows, None] * np.array([0, 0, 0, 1], np.uint8)
    return shadows


def _rule(seen: Comparison) -> _Shades | None:
    colors = seen.backdrop.colors
    if np.ptp(colors, axis=1).min() >= LEAST_CHROMA:
        return _ON_KEY if seen.backdrop.is_key else _ON_COLOR
    return _ON_WHITE if seen.is_second is None and colors.min() >= 128 else None


def _depths(
    figure: Rgba, places: NDArray[np.intp], seen: Comparison, rule: _Shades
) -> NDArray[np.uint8]:
    """The alpha of the black that would make each pixel out of the backdrop. 0 if none would."""
    rows, columns = np.divmod(places, figure.shape[1])
    own = [figure[..., n][rows, columns].astype(np.float32) for n in range(3)]
    behind = [seen.behind[..., n][rows, columns].astype(np.float32) for n in range(3)]
    light = sum(map(np.multiply, own, behind)) / sum(map(np.square, behind))
    misses = np.maximum.reduce([np.abs(a - light * b) for a, b in zip(own, behind, strict=True)])
    depth = 1 - light
    is_shade = (misses <= min(seen.tolerance, 7) + rule.tint * depth) & (depth <= rule.deepest)
    return np.asarray(np.ceil(np.maximum(depth, 0) * 255) * is_shade, np.uint8)
