"""Where palettes are fitted: OKLab with hue and chroma counted double.

A cell that turns a shade darker still looks right; one that turns from teal to olive does not.
"""

import numpy as np

from spritewright.arrays import Colors, Floats
from spritewright.color.oklab import from_oklab, to_oklab

WEIGHTS = np.array([1, 2, 2], np.float32)


def to_points(colors: Colors) -> Floats:
    return to_oklab(colors) * WEIGHTS


def from_points(points: Floats) -> Colors:
    return from_oklab(points / WEIGHTS)
