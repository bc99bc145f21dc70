"""The bits beside a TGA's or BMP's colours, which some programs fill with alpha and some do not.

Pillow always takes a TGA's for alpha, and never a plain BMP's.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import ImageFile

from spritewright.arrays import Rgba
from spritewright.formats.srgb import to_rgba

_TGA_ALPHA_BITS = 0x0F


def read_tga(path: Path, image: ImageFile.ImageFile) -> Rgba:
    """Opaque if the header declares no alpha, unless a program merely forgot to declare it."""
    with path.open("rb") as file:
        depth, descriptor = file.read(18)[16:]
    is_undeclared = image.mode in ("RGBA", "LA") and not descriptor & _TGA_ALPHA_BITS
    pixels = to_rgba(image)
    if is_undeclared and not (depth == 32 and _is_cut_out(pixels[..., 3])):
        pixels[..., 3] = 255
    return pixels


def read_bmp(path: Path, image: ImageFile.ImageFile) -> Rgba:
    """A fourth byte is alpha, unless it is 0 in every pixel."""
    _, _, start, layout = image.tile[0]
    pixels = to_rgba(image)
    if isinstance(layout, tuple) and layout[0] == "BGRX":
        stored = np.memmap(path, np.uint8, "r", start, pixels.shape)
        if (alpha := stored[:: layout[2], :, 3]).any():
            pixels[..., 3] = alpha
    return pixels


def _is_cut_out(alpha: NDArray[np.uint8]) -> bool:
    """Padding is all alike, or arbitrary. A figure's alpha is mostly clear or solid."""
    clear, solid = np.count_nonzero(alpha == 0), np.count_nonzero(alpha == 255)
    return bool(clear + solid > alpha.size / 2 and clear < alpha.size)
