"""Measures a path tracer's noise, which gathers in shadows and along edges, cell by cell."""

from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Floats, Mask, Rgba
from spritewright.grid.neighbours import Wraps, difference, grown, padded, windows

_GRAINY_SHARE = 0.05
_STIRRED = 10  # of the 25 cells around
_DRIFT = 1.3


class Grain:
    """Follows the cells' means from frame to frame, beginning with `first`."""

    def __init__(self, first: Rgba, wraps: Wraps) -> None:
        self.last, self._wraps = first, wraps
        self._before_last: Rgba | None = None
        self._known = np.zeros(first.shape[:2], np.float32)

    def measure(self, means: Rgba, loudest: float, furthest: float) -> Floats:
        """The standard deviation of the change that noise makes in each cell, up to `loudest`.

        A change beyond `furthest` is motion, which drowns the noise around it for the time being.
        """
        size = difference(means, self.last)
        calm = ~grown(size > furthest, 2, self._wraps)
        heard = self._hear(means, calm & (self._around(size > 0) >= _STIRRED))
        if self._before_last is not None and heard.any():
            # Motion gets further in two frames than in one. Noise does not.
            further = self._around(difference(means, self._before_last))
            heard *= further <= _DRIFT * self._around(size)
        heard = np.minimum(heard, loudest)
        self._known = np.maximum(heard, (self._known + heard) / 2)
        self._before_last, self.last = self.last, means
        return self._known

    def _hear(self, means: Rgba, stirred: Mask) -> Floats:
        """Nothing in a clean source, so that its faint motion is followed."""
        enough = _GRAINY_SHARE * np.count_nonzero(means[..., 3])
        if np.count_nonzero(stirred) > enough:
            now, last = (padded(m, 2, self._wraps).astype(np.int16) for m in (means, self.last))
            change = _roughness(now - last) * stirred
            # Only noise changes a picture by as much as the picture itself is rough.
            if np.count_nonzero(change > _roughness(now)) > enough:
                return change * np.float32(1 / 16 / 1.6)
        return np.zeros_like(self._known)

    def _around(self, cells: NDArray[Any]) -> NDArray[np.uint16]:
        return windows(padded(cells.astype(np.uint16), 2, self._wraps), 5, np.add)


def _roughness(cells: NDArray[np.int16]) -> NDArray[np.int16]:
    """The sum, over the 16 squares of 2x2 around a cell, of what no fade or straight edge explains.

    For noise, that is 1.6 standard deviations a square.
    """
    twist = np.abs(np.diff(np.diff(cells, axis=0), axis=1))
    return windows(reduce(np.maximum, np.moveaxis(twist, -1, 0)), 4, np.add)
