"""MDSG's step: a picture's line art."""

import math

import numpy as np
from PIL import Image

from spritewright.arrays import Ink, Rgba
from spritewright.color.codes import unpacked
from spritewright.models.runtime import Model
from spritewright.sketching.backdrop import cut_out
from spritewright.sketching.density import reveal, trained_density

_MOST_PIXELS = 1024 * 1024  # past this, lines grow with the picture
_MARGIN = 8  # of repeated edge, so that a cropped picture gets no frame
_STRIDE = 16


def draw_lines(picture: Rgba, density: float, model: Model) -> Ink:
    """The lines of `picture`, at its size, from its outline at density 0 to all detail at 1."""
    source = Image.fromarray(picture)
    zoom = math.sqrt(_MOST_PIXELS / (source.width * source.height))
    if zoom >= 1:
        return trace(premultiplied(cut_out(picture)), density, model)
    size = max(1, round(source.width * zoom)), max(1, round(source.height * zoom))
    smaller = np.asarray(source.resize(size, Image.Resampling.HAMMING))
    ink = Image.fromarray(trace(premultiplied(cut_out(smaller)), density, model))
    return np.array(ink.resize(source.size, Image.Resampling.BICUBIC))


def trace(pixels: Rgba, density: float, model: Model) -> Ink:
    """The same for premultiplied `pixels`, taken just as they are."""
    height, width = pixels.shape[:2]
    margins = [(_MARGIN, _MARGIN + -length % _STRIDE) for length in (height, width)]
    padded = np.pad(pixels, [*margins, (0, 0)], "edge")
    own = np.s_[0, :, _MARGIN : _MARGIN + height, _MARGIN : _MARGIN + width]
    if model.manifest.output == "ink and onsets":
        ink, onsets = model.run(padded[None])[own]
        return reveal(ink, onsets, density)
    mask = np.full(padded.shape[:2], round(255 * trained_density(density)), np.uint8)
    return np.array(model.run(np.dstack([padded, mask])[None])[own][0])


def premultiplied(picture: Rgba) -> Rgba:
    return np.asarray(Image.fromarray(picture).convert("RGBa"))


def on_paper(ink: Ink, transparent: bool) -> Rgba:
    """Black lines, on white or on nothing."""
    return unpacked(ink * np.uint32(1 << 24) if transparent else ~(ink * np.uint32(0x010101)))
