"""How large a file may be. Each limit is checked on the header, before anything is decoded."""

from PIL import Image

from spritewright.errors import SpritewrightError

MAX_PIXELS = 300_000_000
"""In one picture or frame. 16384x16384 is 268 million."""

MAX_FRAMES = 10_000
"""In a GIF, APNG, WebP or Aseprite file."""

MAX_ANIMATION_PIXELS = 4_000_000_000
"""In all frames of such a file together, and in all of Aseprite's visible cels."""

MAX_HELD_PIXELS = 500_000_000
"""In all frames of an APNG, WebP or Aseprite file that is written: they are held all at once."""

MAX_VIDEO_FRAMES = 1_000_000
MAX_UNPACKED_BYTES = 2_500_000_000
"""The flattened picture of a PSD, or inside a Krita or OpenRaster archive."""

MAX_ASEPRITE_BYTES = 2**30
MAX_ASEPRITE_PARTS = 1_000_000
"""Chunks, of which each layer and each cel is one. Changed palette entries are counted apart."""
MAX_ASEPRITE_DEPTH = 64

MAX_FILE_OBJECT_BYTES = 2**32
MAX_SVG_BYTES = 2**27
MAX_PALETTE_BYTES = 2**22
MAX_PALETTE_COLORS = 4096

# Pillow's own guard is global, and would refuse a 16384x16384 picture.
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)


def check_size(width: int, height: int) -> None:
    if width < 1 or height < 1:
        raise SpritewrightError(f"the picture is {width}x{height}, so it has no pixels")
    if width * height > MAX_PIXELS:
        raise SpritewrightError(
            f"{width}x{height} is past the limit of {MAX_PIXELS:,} pixels; make it smaller"
        )


def check_animation(frames: int, pixels_each: int) -> None:
    check_count(frames, MAX_FRAMES, "frames")
    check_count(frames * pixels_each, MAX_ANIMATION_PIXELS, "pixels in all frames")


def check_count(count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise SpritewrightError(f"past the limit of {limit:,} {unit}; split it or make it smaller")
