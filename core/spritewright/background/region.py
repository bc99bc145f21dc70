"""Decides which pixels show the backdrop."""

import numpy as np
from scipy import ndimage

from spritewright.arrays import Mask, Rgba
from spritewright.background.backdrop import Backdrop
from spritewright.grid.neighbours import difference


def backdrop_region(picture: Rgba, backdrop: Backdrop) -> Mask:
    alike = difference(picture, backdrop.color) <= backdrop.tolerance
    areas = ndimage.label(np.pad(alike, 1, constant_values=True))[0]
    return np.asarray(areas[1:-1, 1:-1] == areas[0, 0])
