"""Lays colour that was worked out on a smaller canvas under the sketch's full-size lines."""

import numpy as np
from PIL import Image
from scipy import ndimage

from spritewright.arrays import Floats
from spritewright.sketching.canvas import Canvas

_WINDOW = 5
_LEAST_VARIANCE = 0.01


def at_full_size(
    planes: Floats, laid: Image.Image, lines: Image.Image, canvas: Canvas
) -> Image.Image:
    """Premultiplied `planes` at the size of `lines`, which were `laid` on the canvas.

    As in He's guided filter, each channel is locally a multiple of the ink. So that multiple of the
    detail which the lines lost in shrinking makes the enlarged picture as sharp as they are.
    """

    def mean(values: np.ndarray) -> np.ndarray:
        return np.asarray(ndimage.uniform_filter(values, _WINDOW))

    def lifted(values: np.ndarray) -> np.ndarray:
        levels = Image.fromarray((values + 0.5).clip(0, 255).astype(np.uint8))
        return np.asarray(canvas.lift(levels, lines.size))

    ink = np.asarray(laid, np.float32) / 255
    lost = np.asarray(lines).astype(np.int16) - lifted(255 * ink)
    variance = mean(ink * ink) - mean(ink) ** 2 + _LEAST_VARIANCE
    channels = []
    for plane in planes:
        slope = mean((mean(plane * ink) - mean(plane) * mean(ink)) / variance)
        sharpening = (lifted(64 * slope + 128).astype(np.int16) - 128) * lost >> 6
        channels.append((lifted(255 * plane) + sharpening).clip(0, 255).astype(np.uint8))
    return Image.merge("RGBa", [Image.fromarray(channel) for channel in channels])
