"""Björn Ottosson's OKLab, in which equal distances look about equally different."""

import numpy as np

from spritewright.arrays import Colors, Floats

FLARE = 0.006
"""Light that a screen's black still gives off, as a share of white.

Plain OKLab puts #000000 and #030303 a tenth of its whole range apart, so noise in the shadows
would claim much of a palette. Flare brings them as near as they look.
"""

TO_CONES = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ]
).T.astype(np.float32)
TO_LAB = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ]
).T.astype(np.float32)
_FROM_CONES, _FROM_LAB = np.linalg.inv(TO_CONES), np.linalg.inv(TO_LAB)
_LEVELS = np.arange(256, dtype=np.float32) / 255
LINEAR = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4)
_BETWEEN_LEVELS = (LINEAR[1:] + LINEAR[:-1]) / 2
_COLORS = 2**13  # at once: few enough to stay in cache, and on one BLAS thread


def to_oklab(colors: Colors, flare: float = FLARE) -> Floats:
    """(count, 3): lightness, up to about 1, then green to red and blue to yellow.

    Each channel is contiguous, which is several times faster to work on.
    """
    lab = np.empty((3, len(colors)), np.float32)
    for start in range(0, len(colors), _COLORS):
        part = slice(start, start + _COLORS)
        cones = TO_CONES.T @ LINEAR.take(colors[part].T)
        np.matmul(TO_LAB.T, np.cbrt(cones + np.float32(flare)), out=lab[:, part])
    return lab.T


def from_oklab(lab: Floats, flare: float = FLARE) -> Colors:
    """The nearest 8-bit colours, clipped to sRGB."""
    linear = ((lab @ _FROM_LAB) ** 3 - flare) @ _FROM_CONES
    return np.asarray(np.searchsorted(_BETWEEN_LEVELS, linear), np.uint8)
