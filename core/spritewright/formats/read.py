"""Reads any supported file as one still picture."""

import math
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from spritewright.arrays import Rgba
from spritewright.errors import SpritewrightError
from spritewright.formats import early
from spritewright.formats.bitmap import has_later_pages, open_bitmap
from spritewright.formats.failures import reading
from spritewright.formats.kinds import Kind, kind_of
from spritewright.formats.notices import warn
from spritewright.formats.png import read_plain_png
from spritewright.formats.spare_bits import read_bmp, read_tga
from spritewright.formats.srgb import to_rgba

if TYPE_CHECKING:
    from spritewright.formats.svg import Svg

__all__ = [
    "bitmap_size",
    "is_large_bitmap",
    "is_small_still",
    "is_svg",
    "read_image",
    "read_image_or_svg",
    "reading_early",
    "to_rgba",
]

_SMALL_PIXELS = 2048 * 2048


def read_image(path: Path) -> Rgba:
    """Upright and in sRGB. An SVG comes at its natural size, and an animation's first frame."""
    with reading(path):
        match kind_of(path):
            case Kind.BITMAP:
                begun = early.take(path)
                return _read_bitmap(path) if begun is None else begun
            case Kind.PHOTOSHOP:
                from spritewright.formats.layered import read_photoshop

                return read_photoshop(path)
            case Kind.ARCHIVE:
                from spritewright.formats.layered import read_archive

                return read_archive(path)
            case Kind.ASEPRITE:
                from spritewright.formats.aseprite.read import read_first_frame

                return read_first_frame(path)
            case Kind.SVG:
                from spritewright.formats.svg import read_svg

                return read_svg(path).draw()
            case Kind.VIDEO:
                raise SpritewrightError("this is a video, and a still picture is needed here")


def read_image_or_svg(path: Path) -> "Rgba | Svg":
    """As `read_image`, but an SVG is left to be drawn at whatever size is needed."""
    if not is_svg(path):
        return read_image(path)
    from spritewright.formats.svg import read_svg

    return read_svg(path)


def reading_early(path: Path) -> AbstractContextManager[None]:
    """If it is a still bitmap, `read_image` will find it decoded, or on the way."""
    with suppress(SpritewrightError), reading(path), open_bitmap(path) as image:
        if not getattr(image, "is_animated", False):
            return early.decoding_early(path, _read_bitmap)
    return nullcontext()


def _read_bitmap(path: Path) -> Rgba:
    with open_bitmap(path) as image:
        if image.format == "TGA":
            return read_tga(path, image)
        if image.format == "BMP":
            return read_bmp(path, image)
        if image.format == "PNG" and (plain := read_plain_png(path, image)) is not None:
            return plain
        pixels = to_rgba(image)
        if has_later_pages(image):
            warn(path, "only the first page is read; save each other page as a file of its own")
        return pixels


def is_svg(path: Path) -> bool:
    """If so, `svg.read_svg(path)` has its natural `.size`, and can `.draw((width, height))`."""
    with reading(path):
        return kind_of(path) is Kind.SVG


def is_small_still(path: Path) -> bool:
    """Whether the header alone shows that several such files fit in memory at once."""
    with suppress(SpritewrightError), reading(path), open_bitmap(path) as image:
        is_animated = getattr(image, "is_animated", False)
        return image.width * image.height <= _SMALL_PIXELS and not is_animated
    return False


def is_large_bitmap(path: Path) -> bool:
    """Whether the header shows frames so large that only one should be in memory at a time."""
    return math.prod(bitmap_size(path) or (0, 0)) > _SMALL_PIXELS


def bitmap_size(path: Path) -> tuple[int, int] | None:
    """The width and height in its header. None for any other kind of file."""
    with suppress(SpritewrightError), reading(path), open_bitmap(path) as image:
        return image.size
    return None
