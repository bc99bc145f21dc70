"""Lays one layer over another, rounding as Aseprite does, so that colours equal its export's."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Rgba

Levels: TypeAlias = NDArray[np.int32]
"""(count, channels), from 0 to 255."""

NORMAL = 0
UNREAD_MODES = {12: "Hue", 13: "Saturation"}
"""Aseprite's results for these depart from the usual formulas wherever two channels are equal."""

_BAND_PIXELS = 2**16


def lay_over(below: Rgba, above: Rgba, mode: int, opacity: int) -> None:
    """Changes `below`, which is as large as `above`."""
    rows = max(1, _BAND_PIXELS // below.shape[1])
    for top in range(0, len(below), rows):
        band, source = below[top : top + rows], above[top : top + rows]
        alpha = source[..., 3]
        covers = (alpha == 255) & (mode == NORMAL and opacity == 255)
        np.copyto(band, source, where=covers[..., None])
        if (rest := (alpha > 0) & ~covers).any():
            pair = band[rest].astype(np.int32), source[rest].astype(np.int32)
            band[rest] = _blended(*pair, mode, opacity)


def _blended(below: Levels, above: Levels, mode: int, opacity: int) -> Levels:
    base, colors = below[:, :3], above[:, :3]
    base_alpha, alpha = below[:, 3:], _times(above[:, 3:], opacity)
    total = base_alpha + alpha - _times(base_alpha, alpha)

    def over(top: Levels) -> Levels:
        step: Levels = ((top - base) * alpha / np.maximum(total, 1)).astype(np.int32)
        return base + step

    result = over(colors)
    if mode != NORMAL:
        # A mode acts only as far as there is something below.
        mixed = over(MODES[mode](base, colors))
        result += _times(mixed - result, base_alpha)
        result += _times(mixed - result, _times(base_alpha, alpha))
    return np.hstack([result, total])


def _times(first: Levels, second: Levels | int) -> Levels:
    product: Levels = first * second + 128
    return ((product >> 8) + product) >> 8


def _screen(below: Levels, above: Levels) -> Levels:
    return below + above - _times(below, above)


def _hard_light(below: Levels, above: Levels) -> Levels:
    return np.where(above < 128, _times(below, 2 * above), _screen(below, 2 * above - 255))


def _divide(below: Levels, above: Levels) -> Levels:
    quotient: Levels = (below * 255 + above // 2) // np.maximum(above, 1)
    return np.minimum(quotient, 255)


def _soft_light(below: Levels, above: Levels) -> Levels:
    base, light = below / 255, 2 * (above / 255) - 1
    lifted = np.where(base <= 0.25, ((16 * base - 12) * base + 4) * base, np.sqrt(base))
    result = base + light * np.where(light <= 0, base * (1 - base), lifted - base)
    return (result * 255 + 0.5).astype(np.int32)


def _relit(colors: Levels, like: Levels) -> Levels:
    """`colors` at the luminosity of `like`, drawn toward grey where they would leave the range."""

    def luminosity(rgb: NDArray[np.floating]) -> NDArray[np.floating]:
        return np.asarray(rgb @ (0.3, 0.59, 0.11))[:, None]

    rgb = colors / 255 + (luminosity(like / 255) - luminosity(colors / 255))
    grey, low, high = luminosity(rgb), rgb.min(1, keepdims=True), rgb.max(1, keepdims=True)
    rgb = np.where(low < 0, grey + (rgb - grey) * grey / np.maximum(grey - low, 1e-9), rgb)
    rgb = np.where(high > 1, grey + (rgb - grey) * (1 - grey) / np.maximum(high - grey, 1e-9), rgb)
    return (rgb * 255).astype(np.int32)


MODES: dict[int, Callable[[Levels, Levels], Levels]] = {
    1: _times,
    2: _screen,
    3: lambda below, above: _hard_light(above, below),  # Overlay
    4: np.minimum,
    5: np.maximum,
    6: lambda below, above: _divide(below, 255 - above),  # Color Dodge
    7: lambda below, above: 255 - _divide(255 - below, above),  # Color Burn
    8: _hard_light,
    9: _soft_light,
    10: lambda below, above: np.abs(below - above),
    11: lambda below, above: below + above - 2 * _times(below, above),  # Exclusion
    14: lambda below, above: _relit(above, below),  # Color
    15: _relit,  # Luminosity
    16: lambda below, above: np.minimum(below + above, 255),
    17: lambda below, above: np.maximum(below - above, 0),
    18: _divide,
}
"""By their numbers in a file."""
