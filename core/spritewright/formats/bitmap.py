"""Opens the formats that Pillow decodes, and mends or refuses the forms that it misreads."""

import io
from itertools import islice
from pathlib import Path
from typing import IO

from PIL import Image, ImageFile, ImageSequence, UnidentifiedImageError
from PIL.PngImagePlugin import PngImageFile

from spritewright.errors import SpritewrightError
from spritewright.formats.limits import MAX_PIXELS, check_count, check_size

# Named, so that no input can reach a plug-in that starts another program, as EPS does.
# Pillow loads all of its plug-ins when it meets a name that it lacks, so the first is imported.
_FORMATS = (PngImageFile.format, "JPEG", "GIF", "BMP", "WEBP", "TIFF", "AVIF", "TGA")
_KEY_SCALES = {"L;2": 85, "L;4": 17}
_BITS_PER_SAMPLE, _EXTRA_SAMPLES = 258, 338
_SUBFILE_TYPE, _THUMBNAIL_OR_MASK = 254, 0b101


def open_bitmap(file: Path | IO[bytes]) -> ImageFile.ImageFile:
    """Reads the header only. The caller closes the image."""
    try:
        image = Image.open(file, formats=_FORMATS)
    except Image.DecompressionBombError:
        check_count(MAX_PIXELS + 1, MAX_PIXELS, "pixels")
        raise
    except UnidentifiedImageError as error:
        raise SpritewrightError(_why_unknown(file)) from error
    try:
        check_size(*image.size)
        _mend(image)
    except SpritewrightError:
        image.close()
        raise
    is_opaque_webp = image.format == "WEBP" and image.mode == "RGB"
    if is_opaque_webp and getattr(image, "is_animated", False) and isinstance(file, Path):
        image.close()
        return Image.open(io.BytesIO(flag_webp_alpha(file.read_bytes())))
    return image


def has_later_pages(image: Image.Image) -> bool:
    """Whether a TIFF holds more than one picture, thumbnails aside. It may leave the first."""
    if image.format != "TIFF":
        return False
    try:
        later = islice(ImageSequence.Iterator(image), 1, None)
        return any(not page.getexif().get(_SUBFILE_TYPE, 0) & _THUMBNAIL_OR_MASK for page in later)
    except (OSError, SyntaxError, TypeError, ValueError, KeyError):
        return True  # One that cannot be decoded is no reason to refuse the first.


def flag_webp_alpha(data: bytes) -> bytes:
    """Marks a WebP animation as having transparency.

    libwebp omits the mark when each frame is an opaque rectangle on a clear canvas, and Pillow
    then paints that canvas black.
    """
    if data[12:16] != b"VP8X":
        return data
    return data[:20] + bytes([data[20] | 0x10]) + data[21:]


def _why_unknown(file: Path | IO[bytes]) -> str:
    if isinstance(file, Path):
        with file.open("rb") as stream:
            if stream.read(2) in (b"II", b"MM"):
                return "a damaged or floating-point TIFF; save it with 8 or 16 bits a channel"
    return (
        "not an image, or too damaged to recognise; use PNG, JPEG, WebP, GIF, BMP, TGA, TIFF, "
        "PSD, Krita, OpenRaster, Aseprite or SVG"
    )


def _mend(image: ImageFile.ImageFile) -> None:
    if image.format == "PNG" and "transparency" in image.info and image.tile:
        _scale_color_key(image)
    if tags := getattr(image, "tag_v2", None):
        bits = tags.get(_BITS_PER_SAMPLE, (1,))[0]
        if bits == 12 or image.mode == "I":
            form = "signed 16" if bits == 16 else bits
            raise SpritewrightError(f"{form}-bit TIFF is not read; save it with 8 or 16 bits")
        if bits == 16 and tags.get(_EXTRA_SAMPLES) == (1,):
            raise SpritewrightError(
                "16-bit TIFF with premultiplied alpha is not read; save it as PNG"
            )


def _scale_color_key(image: ImageFile.ImageFile) -> None:
    """Pillow scales a PNG's samples to 8 bits, but not the colour that stands for transparency."""
    key, stored = image.info["transparency"], str(image.tile[0].args)
    if stored in _KEY_SCALES and key < 16:
        image.info["transparency"] = key * _KEY_SCALES[stored]
    elif stored == "RGB;16B":
        image.info["transparency"] = tuple(channel >> 8 for channel in key)
