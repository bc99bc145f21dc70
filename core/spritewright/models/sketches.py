"""Runs MDSG and MDTN, whose `paper` forms give less than the compact ones."""

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Floats, Ink, Rgba
from spritewright.models.runtime import Model
from spritewright.models.sizes import SizeRule

_MDSG_SIZES = SizeRule(multiple=16, margin=8)  # with a margin, a cropped picture gets no frame


def run_mdsg(model: Model, pixels: Rgba, density: float) -> tuple[Ink, NDArray[np.uint8] | None]:
    """The ink of all lines and their onsets, or else only the ink that shows at `density`.

    `pixels` are premultiplied and of any size, and `density` is on the scale of training.
    """
    padded, own = _MDSG_SIZES.pad(pixels)
    if model.manifest.output == "ink and onsets":
        ink, onsets = model.run(padded[None])[0]
        return ink[own], onsets[own]
    mask = np.full(padded.shape[:2], round(255 * density), np.uint8)
    return np.array(model.run(np.dstack([padded, mask])[None])[0, 0][own]), None


def run_mdtn(model: Model, planes: Floats) -> Floats:
    """(4, height, width) premultiplied colour, from the `sketch and reference` layout."""
    colors: Floats = model.run(planes[None])[0, :4]
    return colors


def reference_fit(model: Model, planes: Floats) -> Floats | None:
    """(height, width): how well the reference fits at each pixel, if this MDTN can tell."""
    if model.manifest.output != "planes and fit":
        return None
    fit: Floats = model.run(planes[None])[0, 4]
    return fit
