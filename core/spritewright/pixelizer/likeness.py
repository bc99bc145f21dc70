"""Tells which cells show the same thing as others: their mirror images, or an earlier frame's."""

import numpy as np

from spritewright.arrays import Mask, Rgba
from spritewright.grid.neighbours import NO_WRAP, difference, padded, windows

_ROUNDING = 2
_SHARE = 0.17  # of the contrast around a cell; an edge that lies a little off changes it so much


def alike(first: Rgba, second: Rgba) -> Mask:
    """Of two sets of `premultiplied` means. Flat cells are alike only if their colours are."""
    around, gaps = padded(first, 1, NO_WRAP), difference(first, second)
    contrast = difference(windows(around, 3, np.maximum), windows(around, 3, np.minimum))
    nearby = windows(padded(gaps.astype(np.uint16), 1, NO_WRAP), 3, np.add) / 9
    return np.asarray(np.maximum(gaps, 1.8 * nearby) <= _ROUNDING + _SHARE * contrast)
