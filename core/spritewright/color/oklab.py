"""Björn Ottosson's OKLab, in which equal distances look about equally different."""

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Colors, Floats

FLARE = 0.006
"""Light that a screen's black still gives off, as a share of white.

Plain OKLab puts #000000 and #030303 a tenth of its whole range apart, so noise in the shadows
would claim much of a palette. Flare brings them as near as they look.
"""

_TO_CONES = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ]
).T.astype(np.float32)
_TO_LAB = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ]
).T.astype(np.float32)
_FROM_CONES, _FROM_LAB = np.linalg.inv(_TO_CONES), np.linalg.inv(_TO_LAB)
_LEVELS = np.arange(256, dtype=np.float32) / 255
_LINEAR = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4)
_BETWEEN_LEVELS = (_LINEAR[1:] + _LINEAR[:-1]) / 2
# Worked out at once: few enough to stay in cache, and on one BLAS thread. The others would spin.
_COLORS, _DISTANCES = 2**13, 2**16


def to_oklab(colors: Colors, flare: float = FLARE) -> Floats:
    """(count, 3): lightness, up to about 1, then green to red and blue to yellow."""
    lab = np.empty(colors.shape, np.float32)
    for start in range(0, len(colors), _COLORS):
        cones = _LINEAR.take(colors[start : start + _COLORS]) @ _TO_CONES
        np.matmul(np.cbrt(cones + np.float32(flare)), _TO_LAB, out=lab[start : start + _COLORS])
    return lab


def from_oklab(lab: Floats, flare: float = FLARE) -> Colors:
    """The nearest 8-bit colours, clipped to sRGB."""
    linear = ((lab @ _FROM_LAB) ** 3 - flare) @ _FROM_CONES
    return np.asarray(np.searchsorted(_BETWEEN_LEVELS, linear), np.uint8)


def distance(first: Floats, second: Floats) -> Floats:
    """Along the last axis, with broadcasting."""
    gap = first - second
    length: Floats = np.sqrt(np.einsum("...c,...c->...", gap, gap))
    return length


def nearest(points: Floats, candidates: Floats) -> NDArray[np.intp]:
    """For each of `points`, the index of the nearest of `candidates`."""
    # |p - c|^2 is least where p.c - |c|^2 / 2 is most, which is one product of matrices.
    middle = candidates.mean(axis=0)
    centred = candidates - middle
    planes = np.vstack([centred.T, -0.5 * (centred**2).sum(axis=1)])
    rows = np.ones((len(points), 4), np.float32)
    rows[:, :3] = points - middle
    found = np.empty(len(points), np.intp)
    block = max(1, _DISTANCES // len(candidates))
    for start in range(0, len(points), block):
        (rows[start : start + block] @ planes).argmax(axis=1, out=found[start : start + block])
    return found
