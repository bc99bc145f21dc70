"""What is symmetric in the source stays symmetric, though the networks break ties to one side."""

from itertools import chain
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Mask, Rgba
from spritewright.color.alpha import premultiplied
from spritewright.color.codes import RGB, packed, unpacked
from spritewright.grid.axes import Axis, Grid
from spritewright.grid.neighbours import NO_WRAP, grown
from spritewright.pixelizer.likeness import alike

Twins: TypeAlias = NDArray[np.int32]
"""(rows, columns): for each cell, the place in reading order of the cell that it copies."""

_BAND = 8  # rows compared at once; most pictures are ruled out by the first band
_FAINT = 2  # levels by which rounding may set the two halves apart
_STRONG = 96  # more than a renderer's anti-aliasing ever does
_MOST_UNEVEN = 0.002  # share of pixels between the two
_LONGEST_STEP = 4  # cells in a run along which two outlines lie a cell apart


def find_twins(image: Rgba, grid: Grid, means: Rgba, drawn: Rgba) -> Twins | None:
    """None if no cell has a twin. `means` are the source's over each cell of `grid`."""
    across = _mirrored(image, grid.x, means, drawn)
    down = _mirrored(image.swapaxes(0, 1), grid.y, means.swapaxes(0, 1), drawn.swapaxes(0, 1))
    if across is None and down is None:
        return None
    twins = np.arange(means[..., 0].size, dtype=np.int32).reshape(means.shape[:2])
    if across is not None:
        twins = np.take_along_axis(twins, across, 1)
    return twins if down is None else np.take_along_axis(twins, down.T, 0)


def copy_twins(cells: Rgba, twins: Twins | None) -> Rgba:
    return cells if twins is None else unpacked(packed(cells).take(twins))


def _mirrored(image: Rgba, axis: Axis, means: Rgba, drawn: Rgba) -> NDArray[np.intp] | None:
    """The column that each cell copies. Only a fitted grid looks for a partial symmetry."""
    columns = np.arange(axis.cells)
    if axis.mirror is not None:
        opposite = int(2 * axis.mirror) - 1 - columns
        copies = (opposite >= 0) & (opposite < columns)
        opposite = opposite.clip(0, axis.cells - 1)
        seen = premultiplied(means)
        return np.where(copies & _may_copy(seen, drawn[..., 3] >= 128, opposite), opposite, columns)
    centred = abs(2 * axis.start + axis.cells * axis.step - image.shape[1]) < 0.01
    if centred and not axis.wrap and not axis.nudges and _is_symmetric(image):
        return np.minimum(columns, columns[::-1])[None]
    return None


def _may_copy(seen: Rgba, solid: Mask, opposite: NDArray[np.intp]) -> Mask:
    """Where the two silhouettes part, all stays as drawn: half a copy would break the outline."""
    reshaped = solid != solid[:, opposite]
    alpha = unpacked(packed(seen) & ~RGB)
    parting = grown(~alike(alpha, alpha[:, opposite]), 1, NO_WRAP)
    for _ in range(_LONGEST_STEP):
        parting |= grown(parting, 1, NO_WRAP) & reshaped
    at_stake = grown(reshaped, 1, NO_WRAP)
    # A highlight on one side is no reason for two outlines.
    return np.where(
        at_stake, ~grown(parting & reshaped, 1, NO_WRAP), alike(seen, seen[:, opposite])
    )


def _is_symmetric(image: Rgba) -> bool:
    half, uneven = image.shape[1] // 2, 0
    middle = len(image) // (2 * _BAND) * _BAND  # where a figure is likeliest to be
    tops = chain(range(middle, len(image), _BAND), range(0, middle, _BAND))
    codes = image.view("<u4")[..., 0]
    for band in (unpacked(codes[top : top + _BAND]) for top in tops):
        seen = premultiplied(band)  # so that hidden colour counts for nothing
        left, right = seen[:, :half], unpacked(packed(seen)[:, : -half - 1 : -1])
        gap = np.maximum(left, right) - np.minimum(left, right)
        uneven += int(np.count_nonzero(gap > _FAINT))
        if gap.max(initial=0) > _STRONG or uneven > _MOST_UNEVEN * image.size:
            return False
    return True
