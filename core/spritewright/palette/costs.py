"""What a picture loses when a palette's colours stand in for its own.

Costs are squared distances, on about the scale of OKLab.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Colors, Floats, Mask
from spritewright.color.distances import distance
from spritewright.color.oklab import to_oklab

_GREYISH = 0.04
"""The chroma at which a colour begins to have a hue worth keeping."""
_TINTED, _SLATE, _SLATE_COST = 0.06, np.array([0, -0.005, -0.1], np.float32), 0.003
"""A grey still reads as grey with this blue cast, as it does not with a green or a red one."""
_GARISH = 0.7
"""The weight of glare that a colour gains. A duller stand-in passes; a louder one does not."""
_WASHED_OUT = 3.0
"""The weight of a plain hue that is lost to a grey."""
_LOST_REGION, _LOST_EDGE, _MOST_LOST = 5.0, 0.8, 0.4
"""A lost border costs this many times its contrast, up to a limit."""
_OFF_RAMP = 0.6
"""The weight of a change of hue between two shades that meet."""
_ONE_HUE = 0.05
"""Colours this near, lightness aside, are shades of one ramp."""
_HARSH = 0.4
"""The weight of a step that is far steeper than the source's."""


def space_for(palette: Colors) -> Callable[[Colors], Floats]:
    """Where likeness is judged. A single ramp, like the Game Boy's, has no hues to choose among."""
    lab = to_oklab(palette)
    ramp = np.column_stack([np.ones(len(lab)), lab[:, 0]])
    strays = np.abs(ramp @ np.linalg.lstsq(ramp, lab[:, 1:])[0] - lab[:, 1:]).max()
    ranges = np.ptp(lab, axis=0)
    return _by_lightness if strays < 0.03 and ranges[0] > ranges[1:].max() else _by_hue


def color_costs(inks: Colors, palette: Colors, space: Callable[[Colors], Floats]) -> Floats:
    """(inks, palette): for each ink alone."""
    offered = space(palette)
    own = space(inks)
    costs: Floats = distance(own[:, None], offered) ** 2
    if space is _by_lightness:
        return costs
    greyness = 1 / (1 + (_chroma(own) / _TINTED) ** 4)
    as_slate = distance((own + greyness[:, None] * _SLATE)[:, None], offered) ** 2 + _SLATE_COST
    gained = _glare(palette) - 1.15 * _glare(inks)[:, None] - 0.08
    faded = 0.8 * (_chroma(own)[:, None] - 0.09) - _chroma(offered)
    np.minimum(costs, as_slate, out=costs)
    costs += _GARISH * gained.clip(min=0) ** 2 + _WASHED_OUT * faded.clip(min=0) ** 2
    return costs


def ramp_costs(own: Floats, offered: Floats, weights: Floats, costs: Floats) -> Floats:
    """(inks, palette): for straying from the hue that an ink's other shades are going to.

    `own` and `offered` are the inks and the palette in one space, and `costs` their `color_costs`.
    """
    hues, new_hues = own[:, 1:], offered[:, 1:]
    votes = _kinship(_squared_gaps(hues, hues)) * weights
    votes /= votes.sum(axis=1, keepdims=True)
    strays = np.zeros_like(costs)
    for _ in range(3):
        shifts = new_hues[(costs + strays).argmin(axis=1)] - hues
        strays = _squared_gaps(hues + votes @ shifts, new_hues)
    return strays


def step_costs(
    inks: Colors,
    palette: Colors,
    space: Callable[[Colors], Floats],
    pairs: NDArray[np.intp],
    options: NDArray[np.intp],
    are_regions: Mask,
) -> Floats:
    """(pairs, options, options): for the step between two inks that lie side by side.

    `pairs` is (2, count), and `options` (inks, options) are the colours that each ink may take.
    `are_regions` marks the pairs whose border was drawn on purpose, however faint it is.
    """
    first, second = pairs
    lab, own, offered = to_oklab(inks), space(inks), space(palette)[options].transpose(2, 0, 1)
    contrast = distance(lab[first], lab[second])[:, None, None]
    rise, *turn = (own[first] - own[second]).T[:, :, None, None]
    new_rise, *new_turn = offered[:, first, :, None] - offered[:, second, None, :]

    worth = np.where(are_regions, np.float32(_LOST_REGION), np.float32(_LOST_EDGE))[:, None, None]
    lost = np.minimum(worth * contrast, _MOST_LOST) ** 2
    costs: Floats = lost * (options[first, :, None] == options[second, None, :])
    # Shading that is turned over is worse than none.
    is_shading = np.abs(rise) > contrast / 2
    costs += (is_shading & (rise * new_rise < 0)) * (lost + new_rise**2)
    kinship = _kinship(turn[0] ** 2 + turn[1] ** 2)
    costs += _OFF_RAMP * kinship * ((new_turn[0] - turn[0]) ** 2 + (new_turn[1] - turn[1]) ** 2)
    costs += _HARSH * (np.abs(new_rise) - worth * contrast - contrast).clip(min=0) ** 2
    return costs


def _kinship(squared_gaps: Floats) -> Floats:
    """1 for two shades of one hue, and near 0 for two hues."""
    kinship: Floats = 1 / (1 + (squared_gaps / np.float32(_ONE_HUE**2)) ** 2)
    return kinship


def _squared_gaps(first: Floats, second: Floats) -> Floats:
    gaps: Floats = (first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1) - 2 * first @ second.T
    return gaps


def _glare(colors: Colors) -> Floats:
    """From 0 for a grey to about 0.6 for neon. By OKLab's chroma, a glaring cyan is mild."""
    glare: Floats = np.ptp(colors, axis=1) / np.float32(255) * to_oklab(colors)[:, 0] ** 2
    return glare


def _chroma(lab: Floats) -> Floats:
    chroma: Floats = np.hypot(lab[:, 1], lab[:, 2])
    return chroma


def _by_lightness(colors: Colors) -> Floats:
    return to_oklab(colors) * np.array([1, 0.1, 0.1], np.float32)


def _by_hue(colors: Colors) -> Floats:
    """OKLab with muted colours pushed out toward vivid ones, and so away from the greys."""
    lab = to_oklab(colors)
    chroma = _chroma(lab)
    lab[:, 1:] *= (0.75 + 0.14 * chroma / (chroma**2 + _GREYISH**2))[:, None]
    return lab
