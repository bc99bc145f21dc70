"""Notices that a picture is enlarged pixel art whose first row or column of cells was cropped."""

import math

import numpy as np

from spritewright.arrays import Rgba
from spritewright.color.codes import visible
from spritewright.grid.exact import LUCK, color_cuts

_GLANCES = 4, 24
"""The rows to look at, in turn. The first few rule out nearly every other picture."""


def cropped_origin(image: Rgba, cell: float) -> tuple[int, int] | None:
    """A corner (x, y) of the flat cells of that size that `image` is made of, unless it is 0, 0."""
    if cell < 2 or cell % 1:
        return None
    step = int(cell)
    for count in _GLANCES:
        stride = max(1, len(image) // count)
        codes = visible(image[stride // 2 :: stride])
        changes = np.flatnonzero((codes[:, 1:] != codes[:, :-1]).any(0))
        if (np.diff(changes) % step).any():
            return None
    across, down = color_cuts(image)
    gaps = np.r_[np.diff(across), np.diff(down)]
    # A plain rectangle lies on some grid by chance.
    if (gaps % step).any() or (len(gaps) - 2) * math.log(step) < LUCK:
        return None
    x, y = (int(cuts[0]) % step if len(cuts) else 0 for cuts in (across, down))
    return (x, y) if x or y else None
