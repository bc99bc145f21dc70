"""Colour weighed by its alpha, so that what is barely there counts for little."""

import numpy as np
from PIL import Image

from spritewright.arrays import Rgba


def premultiplied(pixels: Rgba) -> Rgba:
    """The result may be `pixels` itself, so it must not be written to."""
    if pixels[..., 3].min() == 255:
        return pixels
    return np.asarray(Image.fromarray(pixels).convert("RGBa"))
