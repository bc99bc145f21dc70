"""What MDTN is shown, in training and in use."""

import numpy as np

from spritewright.arrays import Floats, Ink, Rgba
from spritewright.stages.sketch.regions import enclosed, find_regions

MOST_REGIONS = 4096
FAINTEST_LINE = 70


def sketch_planes(ink: Ink) -> Floats:
    """(3, side, side): the ink and what it encloses, from 0 to 1, and then the regions' numbers."""
    regions = find_regions(ink > FAINTEST_LINE)
    return np.stack([ink / 255, enclosed(regions), regions % MOST_REGIONS], dtype=np.float32)


def reference_planes(premultiplied: Rgba, ink: Ink) -> Floats:
    """(5, side, side): the reference and its own line art, from 0 to 1."""
    return np.stack([*np.moveaxis(premultiplied, 2, 0), ink], dtype=np.float32) / np.float32(255)
