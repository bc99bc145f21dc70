"""How alike two colours are to a colourist."""

import numpy as np

from spritewright.arrays import Floats, Rgba
from spritewright.color.distances import distance
from spritewright.color.oklab import to_oklab

_AS_CIE76 = np.array([110, 300, 300], np.float32)  # OKLab, in steps about as large as CIELAB's
_ALIKE = 9


def tones(colors: Rgba) -> Floats:
    """(count, 4) for (count, 4) colours. A clear one lies far from all that are not."""
    solid = colors[:, 3:] > 0
    return np.hstack([to_oklab(colors[:, :3]) * _AS_CIE76 * solid, 100 * solid], dtype=np.float32)


def likeness(first: Floats, second: Floats) -> Floats:
    """From 1 to 0 for each pair of `tones`: a half where one begins to look wrong for the other."""
    return np.asarray(1 / (1 + (distance(first[:, None], second) / _ALIKE) ** 6))
