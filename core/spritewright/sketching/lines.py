"""MDSG's step: a picture's line art."""

import math

import numpy as np
from PIL import Image

from spritewright.arrays import Ink, Rgba
from spritewright.color.alpha import premultiplied
from spritewright.color.codes import unpacked
from spritewright.models.runtime import Model
from spritewright.models.sketches import run_mdsg
from spritewright.sketching.backdrop import cut_out
from spritewright.sketching.density import reveal, trained_density

_MOST_PIXELS = 1024 * 1024  # past this, lines grow with the picture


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
    ink, onsets = run_mdsg(model, pixels, trained_density(density))
    return ink if onsets is None else reveal(ink, onsets, density)


def on_paper(ink: Ink, transparent: bool) -> Rgba:
    """Black lines, on white or on nothing."""
    return unpacked(ink * np.uint32(1 << 24) if transparent else ~(ink * np.uint32(0x010101)))
