"""Brings a Pillow image of any mode, depth, profile and rotation to upright 8-bit sRGB."""

import io
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from PIL import Image

from spritewright.arrays import Rgba
from spritewright.color.codes import RGB, Codes, packed
from spritewright.errors import SpritewrightError
from spritewright.formats.limits import check_size

_BAND_PIXELS = 2**17
_ORIENTATION = 0x0112
_PROFILE_MODES = {b"RGB ": "RGB", b"GRAY": "L", b"CMYK": "CMYK"}
_BASE_MODES = {"1": "L", "L": "L", "LA": "L", "CMYK": "CMYK"}

_Transform = Callable[[Image.Image], Image.Image]


def to_rgba(image: Image.Image) -> Rgba:
    """A new array of the image's current frame. It is filled in bands, which stay in cache."""
    check_size(*image.size)
    if image.mode == "LAB":
        raise SpritewrightError("Lab colour is not read; convert the picture to RGB")
    image.load()  # This turns a TIFF upright, and finds the EXIF block at the end of a PNG.
    width, height = image.size
    upright, stored = _canvas(width, height, image.getexif().get(_ORIENTATION, 1))
    rows = max(1, _BAND_PIXELS // width)
    for top in range(0, height, rows):
        band = image if rows >= height else image.crop((0, top, width, min(top + rows, height)))
        _fill(stored[top : top + rows], _in_srgb(_in_8_bits(band)))
    return upright


def is_plain(image: Image.Image) -> bool:
    """Whether the header of an RGB or RGBA image says that its pixels are right as they lie."""
    profile = image.info.get("icc_profile")
    if "transparency" in image.info or (isinstance(profile, bytes) and _transform(profile, "RGB")):
        return False
    header = Image.Image()  # The image's own `getexif` would decode it.
    header.info = image.info
    return bool(header.getexif().get(_ORIENTATION, 1) == 1)


def _canvas(width: int, height: int, orientation: object) -> tuple[Rgba, Codes]:
    """An empty upright picture, and a view of it that lies as the file stores it."""
    turned = orientation in (5, 6, 7, 8)
    upright = np.empty((width, height, 4) if turned else (height, width, 4), np.uint8)
    stored = packed(upright)[:, :: -1 if orientation in (2, 3, 6, 7) else 1]
    stored = stored[::-1] if orientation in (3, 4, 7, 8) else stored
    return upright, stored.swapaxes(0, 1) if turned else stored


def _fill(codes: Codes, image: Image.Image) -> None:
    """Pillow keeps RGB in four bytes as well, so they are copied as they lie, and made opaque."""
    layout, alpha = ("RGBX", ~RGB) if image.mode == "RGB" else ("RGBA", 0)
    held = np.frombuffer(image.tobytes("raw", layout), "<u4")
    np.bitwise_or(held.reshape(codes.shape), alpha, out=codes)


def _in_8_bits(image: Image.Image) -> Image.Image:
    """Pillow clips deep grey at 255 instead of scaling it."""
    if image.mode[0] not in "IF":
        return image
    deep = np.asarray(image)
    white = 1 if image.mode == "F" else 65535
    grey = np.rint(np.nan_to_num(deep.clip(0, white)) * np.float32(255 / white))
    result = Image.fromarray(grey.astype(np.uint8))
    if (key := image.info.get("transparency")) is not None:
        result.putalpha(Image.fromarray(deep != key))
    result.info["icc_profile"] = image.info.get("icc_profile")
    return result


def _in_srgb(image: Image.Image) -> Image.Image:
    """In mode RGB or RGBA."""
    profile = image.info.get("icc_profile")
    base = _BASE_MODES.get(image.mode, "RGB")
    is_ready = image.mode == "RGBA" or (image.mode == "RGB" and "transparency" not in image.info)
    plain = image if is_ready else image.convert("RGBA")
    transform = _transform(profile, base) if isinstance(profile, bytes) else None
    if transform is None:
        return plain
    managed = transform(image if base == "CMYK" else plain.convert(base))
    if plain.mode == "RGBA":
        managed.putalpha(plain.getchannel("A"))
    return managed


@lru_cache(maxsize=8)
def _transform(profile: bytes, mode: str) -> _Transform | None:
    """None for a profile that changes nothing, is damaged, or is for another kind of picture."""
    from PIL import ImageCms

    if _PROFILE_MODES.get(profile[16:20]) != mode:
        return None
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        transform = ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    except (OSError, ImageCms.PyCMSError):
        return None
    return None if mode == "RGB" and _is_srgb(transform.apply) else transform.apply


def _is_srgb(transform: _Transform) -> bool:
    """Editors embed their own copies of sRGB, whose rounding would move exact colours by one."""
    levels = np.arange(0, 256, 17, dtype=np.uint8)
    probe = np.stack(np.meshgrid(levels, levels, levels), axis=-1).reshape(64, 64, 3)
    moved = np.asarray(transform(Image.fromarray(probe))).astype(int) - probe
    return bool(np.abs(moved).max() <= 1)
