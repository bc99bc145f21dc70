"""Keeps the bands of a shaded area clean, where its colour wavers between two entries."""

import numpy as np

from spritewright.arrays import Rgba
from spritewright.color.codes import RGB, packed, unpacked
from spritewright.grid.neighbours import Wraps, difference, padded

_SLACK = 7  # levels by which a stray cell's new colour may be further from its own
_AROUND = [(y, x) for y in range(3) for x in range(3) if (y, x) != (1, 1)]


def without_strays(painted: Rgba, pixels: Rgba, wraps: Wraps) -> Rgba:
    """`painted`, with each cell that is nearly alone in its colour joined to a band beside it.

    `pixels` are the same cells before the palette. One that is exactly on the palette stays.
    """
    codes = packed(painted)
    around, (height, width) = padded(codes, 1, wraps), codes.shape
    alike = sum((around[y : y + height, x : x + width] == codes).view(np.uint8) for y, x in _AROUND)
    rows, columns = np.nonzero((alike < 2) & (codes != packed(pixels)) & (codes > RGB))
    beside = np.stack([around[rows + y, columns + x] for y, x in _AROUND])
    wanted, has = pixels[rows, columns], codes[rows, columns]
    errors = difference(unpacked(beside), wanted[None]).astype(np.uint64)
    support = sum((beside == each).view(np.uint8) for each in beside)
    fits = (errors <= difference(unpacked(has), wanted) + np.uint64(_SLACK)) & (support >= 3)
    fits &= beside >> 24 == has >> 24
    # Ranked by error and then by colour, never by direction, so that symmetry is kept.
    best = np.where(fits, errors << 32 | beside, np.uint64(1 << 40) | has).min(0, initial=1 << 41)
    result = codes.copy()
    result[rows, columns] = best.astype(np.uint32)
    return unpacked(result)
