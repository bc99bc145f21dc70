"""Keeps a figure's outermost points, so that it fills the cells that it was trimmed to."""

from dataclasses import replace

import numpy as np

from spritewright.arrays import Rgba
from spritewright.pixelizer.cells import Cells

_BODY = 128
_SOLID = 192  # A fainter tip is a glow or a shadow, which may well fade out.
_AS_DENSE = 0.85  # so that a symmetric tip, or two feet, are kept alike


def with_tips(cells: Cells, source: Rgba) -> Cells:
    """On each side that `source` touches, an empty line of cells gets back its densest ones.

    A toe or the top of a round head covers less than half of any cell, and would be left out.
    """
    drawn = cells.drawn.copy()
    for turns in range(4):
        lines, means, peaks, pixels = (
            np.rot90(each, turns) for each in (drawn, cells.means, cells.peak_alpha, source)
        )
        if not pixels[0, :, 3].any():
            continue
        for line, mean, peak in zip(lines, means, peaks, strict=True):
            density = mean[:, 3] * (peak >= _SOLID)
            if (np.minimum(line[:, 3], peak) >= _BODY).any() or not density.any():
                break
            kept = density >= _AS_DENSE * density.max()
            line[kept, :3], line[kept, 3] = mean[kept, :3], 255
    return replace(cells, drawn=drawn)
