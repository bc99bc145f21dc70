"""The sizes of picture that a network takes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class SizeRule:
    """Each side must be a `multiple`, and at least `smallest`. It gets a `margin` at both ends."""

    multiple: int = 1
    smallest: int = 0
    margin: int = 0

    def pad(self, picture: NDArray[np.uint8]) -> tuple[NDArray[np.uint8], tuple[slice, slice]]:
        """(height, width, channels) with its edge repeated, and the picture's rows and columns."""
        height, width = picture.shape[:2]
        padded = np.pad(picture, [self._ends(height), self._ends(width), (0, 0)], "edge")
        return padded, np.s_[self.margin : self.margin + height, self.margin : self.margin + width]

    def _ends(self, length: int) -> tuple[int, int]:
        return self.margin, self.margin + max(self.smallest - length, -length % self.multiple)
