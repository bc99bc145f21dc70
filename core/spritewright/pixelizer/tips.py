"""Keeps a figure's outermost points, so that it fills the cells that it was trimmed to."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Mask, Rgba
from spritewright.pixelizer.cells import Cells

_SOLID = 192  # A fainter tip is that of a shadow or a glow, and stays translucent.
_FRINGE = 2  # pixels: a solid tip's anti-aliasing is no deeper
_AS_DENSE = 0.85  # so that a symmetric tip, or two feet, are kept alike


def with_tips(cells: Cells, source: Rgba) -> Cells:
    """On each side that `source` touches, an empty line of cells gets back its densest ones.

    A toe or the top of a round head covers less than half of any cell, and would be left out.
    """
    drawn, peak_alpha = cells.drawn.copy(), cells.peak_alpha.copy()
    for turns in range(4):
        lines, means, peaks, alpha = (
            np.rot90(each, turns) for each in (drawn, cells.means, peak_alpha, source[..., 3])
        )
        if not alpha[0].any():
            continue
        solid = peaks >= _SOLID
        if not solid[0].any() and alpha[: _FRINGE + 1].max() >= _SOLID:
            solid[0] = solid[: _FRINGE + 1].any(0)  # A small cell may hold only the fringe.
        if solid[0].any():
            _restore(lines, means, peaks, solid, 255)
        else:
            _restore(lines, means, peaks, peaks > 0, int(peaks[0].max()))
    return replace(cells, drawn=drawn, peak_alpha=peak_alpha, is_trimmed=True)


def _restore(lines: Rgba, means: Rgba, peaks: NDArray[np.uint8], able: Mask, alpha: int) -> None:
    """From the first line inward, in place, until the tip has joined what was drawn."""
    for line, mean, peak, is_able in zip(lines, means, peaks, able, strict=True):
        density = mean[:, 3] * is_able
        if np.minimum(line[:, 3], peak).max() > alpha // 2 or not density.any():
            break
        kept = density >= _AS_DENSE * density.max()
        line[kept, :3], line[kept, 3], peak[kept] = mean[kept, :3], alpha, alpha
