"""The squares that generators and screenshots paint in the place of transparency."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from spritewright.arrays import Floats, Mask

_LEAST_SHARE = 0.4  # of the border, in runs of a square's length


def is_checkered(gaps: Floats, tolerance: int, corners: NDArray[np.intp]) -> bool:
    """Whether two colours take even turns along the border, both across and down.

    `gaps` is (pixels, 2): how far each is from the two. `corners` are where its sides meet.
    """
    runs = []
    for side in np.split(gaps, corners):
        # Blur lies between two squares, so a turn is counted among the clear pixels alone.
        places = np.flatnonzero(side.min(1) <= tolerance + 2)
        runs.append(np.diff(places[1:][np.diff(side[places].argmin(1)) != 0]))
    across, down = np.concatenate(runs[:2]), np.concatenate(runs[2:])
    if min(len(across), len(down)) < 3:
        return False
    lengths = np.concatenate([across, down])
    usual = np.median(lengths)
    even = lengths[np.abs(lengths - usual) <= usual / 3]
    return bool(len(even) >= 0.75 * len(lengths) and even.sum() >= _LEAST_SHARE * len(gaps))


def out_of_turn(is_second: Mask, alike: Mask, is_between: Mask) -> Mask:
    """The figure's own areas in a colour of the board: those that do not follow its squares.

    `alike` are the pixels of either colour, and `is_second` those nearer to the second.
    `is_between` are those of a mix, which on the board itself are no more than lines.
    """
    signs = np.where(is_second, np.int8(1), np.int8(-1)) * alike
    down, across = _turns(signs), _turns(signs.T)
    if down is None or across is None:
        return np.zeros_like(alike)
    agreement = signs * down[:, None] * across
    if agreement[[0, -1]].sum() + agreement[:, [0, -1]].sum() < 0:
        agreement = -agreement
    square = int(np.median(np.diff(np.flatnonzero(np.diff(across, prepend=0, append=0)))))
    # Painted squares waver, so a sliver of the wrong colour says nothing.
    wrong = _opened((agreement < 0) | is_between, square // 3 | 1)
    if wrong[[0, -1]].mean() + wrong[:, [0, -1]].mean() > 0.2:
        return np.zeros_like(alike)  # They waver too much to be foretold.
    # Between the wrong squares of an area lie those that are right by chance.
    return ~_opened(~wrong, square + square // 2 | 1)


def _turns(signs: NDArray[np.int8]) -> NDArray[np.int8] | None:
    """For each row, 1 if its squares are in step with those of the clearest row, and else -1."""
    sample = signs[:, :: signs.shape[1] // 256 | 1].astype(np.float32)
    changes = np.count_nonzero(sample, axis=1) - np.abs(sample.sum(1))
    if not changes.any():
        return None
    return np.where(sample @ sample[changes.argmax()] >= 0, np.int8(1), np.int8(-1))


def _opened(mask: Mask, side: int) -> Mask:
    return np.asarray(ndimage.maximum_filter(ndimage.minimum_filter(mask, side), side))
