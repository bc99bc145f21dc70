"""What MDTN is shown, in training and in use."""

import numpy as np
from scipy import ndimage

from spritewright.arrays import Floats, Ink, Rgba
from spritewright.sketching.regions import enclosed, find_regions

MOST_REGIONS = 4096
FAINTEST_LINE = 70
_LEAKY = 0.75  # behind a gap: part of the figure, or only a bay between an arm and the body


def sketch_planes(ink: Ink) -> Floats:
    """(3, side, side): the ink and what it encloses, from 0 to 1, and then the regions' numbers."""
    lines = ink > FAINTEST_LINE
    regions = find_regions(lines)
    sealed = enclosed(ndimage.label(~lines)[0], lines)
    inside = enclosed(regions, lines) * np.where(sealed, 1, _LEAKY)
    return np.stack([ink / 255, inside, regions % MOST_REGIONS], dtype=np.float32)


def reference_planes(premultiplied: Rgba, ink: Ink) -> Floats:
    """(5, side, side): the reference and its own line art, from 0 to 1."""
    return np.stack([*np.moveaxis(premultiplied, 2, 0), ink], dtype=np.float32) / np.float32(255)
