"""A figure that runs off the page has no line there, and would lie open to the background."""

import numpy as np
from scipy import ndimage

from spritewright.arrays import Ink
from spritewright.sketching.planes import FAINTEST_LINE

RIM = 2


def close_at_edges(ink: Ink, all_round: bool) -> Ink:
    """`ink` in a rim of `RIM` pixels, which is inked between the lines that reach each side."""
    framed = np.pad(ink, RIM, constant_values=255 * all_round)
    if _is_shoulder(ink) and _is_shoulder(ink[:, ::-1]):  # on one side only, it may be a thin tail
        framed[-RIM - 1, [RIM, -RIM - 1]] = 255
    for turns in range(4):
        side = np.rot90(framed, turns)
        ends = np.flatnonzero(side[RIM : RIM + 2].max(0) > FAINTEST_LINE)
        if len(ends):
            side[:RIM, ends[0] : ends[-1] + 1] = 255
    return framed


def _is_shoulder(ink: Ink) -> bool:
    """Whether a lone line leaves by the left side, so that the figure fills the corner below it.

    Where a figure only touches that side, two lines lie a little way in.
    """
    columns = ink[:, np.linspace(0, min(len(ink) // 40, ink.shape[1] - 1), 4, dtype=int)]
    counts = np.array([ndimage.label(column > FAINTEST_LINE)[1] for column in columns.T])
    return bool((counts == 1).all() and not columns[: len(ink) // 2].any())
