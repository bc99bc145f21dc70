"""Brings HDR and wide-gamut video to sRGB, by the curves of ITU-R BT.2100.

FFmpeg's scaler either clips the highlights or darkens the whole picture.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Floats, Rgba

# The codes of ITU-T H.273, with which a video is tagged.
_PQ, _HLG = 16, 18
_BT709, _BT2020, _DISPLAY_P3 = 1, 9, 12
_TO_SRGB = {
    _BT709: [[1.0, 0, 0], [0, 1, 0], [0, 0, 1]],
    _BT2020: [[1.6605, -0.5876, -0.0729], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1188]],
    _DISPLAY_P3: [[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0982]],
}
_LUMINANCE = np.array([0.2627, 0.6780, 0.0593], np.float32)
_WHITE_NITS = 203
"""White paper in HDR, by ITU-R BT.2408. Light is counted in such whites here."""
_HLG_PEAK = 1000 / _WHITE_NITS
_KNEE = 0.75
"""Light up to this is kept as it is. All that is brighter is eased into the rest of the range."""
_TOP = 65535
_BAND_PIXELS = 2**14


def is_beyond_srgb(curve: int, primaries: int) -> bool:
    return curve in (_PQ, _HLG) or primaries in (_BT2020, _DISPLAY_P3)


def to_srgb(deep: NDArray[np.uint16], curve: int, primaries: int) -> Rgba:
    """`deep` is (height, width, 4). Every frame gets the same curve, so that nothing flickers."""
    matrix = np.array(_TO_SRGB.get(primaries, _TO_SRGB[_BT2020]), np.float32)
    source = deep.reshape(-1, 4)
    pixels = np.empty(source.shape, np.uint8)
    for start in range(0, len(source), _BAND_PIXELS):
        band = slice(start, start + _BAND_PIXELS)
        light = _light_of_levels(curve).take(source[band, :3].T)
        if curve == _HLG:
            light *= _HLG_PEAK * (_LUMINANCE @ light) ** 0.2
        light = matrix @ light
        if curve in (_PQ, _HLG):
            light = _eased(light)
        pixels[band, :3] = _srgb_levels().take((light.clip(0, 1) * _TOP + 0.5).astype(np.intp)).T
        pixels[band, 3] = source[band, 3] >> 8
    return pixels.reshape(deep.shape)


def _eased(light: Floats) -> Floats:
    """`light` is (3, count). A colour is dimmed as a whole, which keeps its hue."""
    peak = light.max(axis=0).clip(min=_KNEE)
    above = peak - _KNEE
    eased: Floats = light * ((_KNEE + above / (1 + above / (1 - _KNEE))) / peak)
    return eased


@cache
def _light_of_levels(curve: int) -> Floats:
    level = np.linspace(0, 1, _TOP + 1)
    if curve == _PQ:
        root = level ** (1 / 78.84375)
        share = ((root - 0.8359375).clip(0) / (18.8515625 - 18.6875 * root)) ** (16384 / 2610)
        light = share * 10_000 / _WHITE_NITS
    elif curve == _HLG:
        bright = (np.exp((level - 0.55991073) / 0.17883277) + 0.28466892) / 12
        light = np.where(level <= 0.5, level**2 / 3, bright)
    else:
        light = np.where(level <= 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4)
    return np.asarray(light, np.float32)


@cache
def _srgb_levels() -> NDArray[np.uint8]:
    light = np.linspace(0, 1, _TOP + 1)
    level = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.asarray(np.rint(255 * level), np.uint8)
