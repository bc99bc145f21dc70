"""Finds the frames of a long animation that hold a colour which the others would not supply.

It looks at the source's pixels, which costs far less than drawing the frame.
"""

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Rgba
from spritewright.color.codes import RGB, Tally, visible
from spritewright.grid.neighbours import bands
from spritewright.options.kinds import MAX_COLORS
from spritewright.palette.flats import even_colors

_SHADES = 2**16
_MUCH_MORE = 4
"""A few stray pixels of a colour earn no place in a palette, so they do not count as having it."""


class NewColorFinder:
    """Remembers the colours of the frames that a palette is fitted on, in constant memory."""

    def __init__(self) -> None:
        self._most = np.zeros(_SHADES, np.intp)
        self._flats: set[int] = set()

    def admit(self, image: Rgba, cell_area: float, anyway: bool) -> bool:
        """Whether the frame is needed. If it is, its colours are known from now on."""
        shades, flats = _count_shades(image), self._flat_colors(image, cell_area)
        news = (shades >= cell_area / 3) & (shades > _MUCH_MORE * self._most)
        if not (anyway or news.any() or flats - self._flats):
            return False
        np.maximum(self._most, shades, out=self._most)
        self._flats |= flats
        return True

    def _flat_colors(self, image: Rgba, cell_area: float) -> set[int]:
        """Those that a palette keeps exactly, however near another, for as long as it has room."""
        if len(self._flats) > MAX_COLORS:
            return set()
        flats = set(even_colors(image, cell_area).codes.tolist())
        if cell_area == 1:  # In pixel art a lone pixel's colour is meant too.
            codes = visible(image)
            flats.update(Tally.of(codes[codes > RGB]).codes[: MAX_COLORS + 1].tolist())
        return flats


def _count_shades(image: Rgba) -> NDArray[np.intp]:
    """The pixels by the top five bits of red, green and blue, and the top bit of alpha."""
    counts = np.zeros(_SHADES, np.intp)
    for rows in bands(image.shape[0], image.shape[1], pixels=2**16):
        codes = visible(image[rows]).ravel()
        shades = codes >> 3 & 0x1F | codes >> 6 & 0x3E0 | codes >> 9 & 0x7C00 | codes >> 16 & 0x8000
        counts += np.bincount(shades, minlength=_SHADES)
    return counts
