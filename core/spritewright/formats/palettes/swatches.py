"""Palettes that are pictures."""

import io

import numpy as np
from PIL import Image

from spritewright.arrays import Colors, Rgba
from spritewright.errors import SpritewrightError
from spritewright.formats.limits import MAX_PALETTE_COLORS


def colors_of(pixels: Rgba) -> Colors:
    """Each visible colour once, in reading order."""
    visible = pixels[pixels[..., 3] > 0]
    if not len(visible):
        raise SpritewrightError("this palette holds no colours: the picture is fully transparent")
    visible[:, 3] = 255
    if Image.fromarray(visible[None]).getcolors(MAX_PALETTE_COLORS) is None:
        raise SpritewrightError(
            f"a palette has at most {MAX_PALETTE_COLORS:,} colours; make one from this picture "
            "with `spritewright palette`"
        )
    _, first = np.unique(visible.view(np.uint32), return_index=True)
    return visible[np.sort(first), :3]


def encode_png(colors: Colors, name: str) -> bytes:
    """One row, one pixel a colour: what palette-swap shaders sample."""
    file = io.BytesIO()
    Image.fromarray(colors[None]).save(file, "PNG")
    return file.getvalue()
