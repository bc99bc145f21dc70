"""Reads GIF, APNG, WebP, Aseprite and video as animations."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import Blend, Disposal, PngImageFile

from spritewright.arrays import Rgba
from spritewright.formats import limits
from spritewright.formats.animation import Animation, Frame
from spritewright.formats.bitmap import open_bitmap
from spritewright.formats.failures import reading
from spritewright.formats.kinds import DEFAULT_FPS, Kind, kind_of
from spritewright.formats.srgb import to_rgba

# The further pictures in a TIFF or JPEG are pages and previews, not frames.
_ANIMATED_FORMATS = ("GIF", "PNG", "WEBP", "AVIF")


def read_animation(path: Path) -> Animation | None:
    """None for a still picture. No frame is decoded until the animation is iterated."""
    with reading(path):
        kind = kind_of(path)
        if kind is Kind.VIDEO:
            from spritewright.formats.video.read import read_video

            return read_video(path)
        if kind is Kind.ASEPRITE:
            from spritewright.formats.aseprite.read import read_frames

            return read_frames(path)
        if kind is not Kind.BITMAP:
            return None
        with open_bitmap(path) as image:
            count = _frame_count(image, path)
            return Animation(lambda: _decode(path), count, _plays(image)) if count > 1 else None


def _frame_count(image: Image.Image, path: Path) -> int:
    if image.format not in _ANIMATED_FORMATS:
        return 1
    if image.format == "GIF":
        from spritewright.formats.gif import check_gif_length

        check_gif_length(path)
    count: int = getattr(image, "n_frames", 1) - bool(image.info.get("default_image"))
    limits.check_animation(count, image.width * image.height)
    return count


def _plays(image: Image.Image) -> int:
    """A GIF counts the repeats after the first play, and without a count it plays once."""
    if image.format != "GIF":
        return int(image.info.get("loop", 0))
    repeats: int | None = image.info.get("loop")
    return 1 if repeats is None else repeats and repeats + 1


def _decode(path: Path) -> Iterator[Frame]:
    with reading(path), open_bitmap(path) as image:
        for pixels in _png_frames(image) if isinstance(image, PngImageFile) else _frames(image):
            seconds = Fraction(image.info.get("duration", 0) / 1000).limit_denominator(65535)
            yield Frame(pixels, seconds or Fraction(1, DEFAULT_FPS))


def _frames(image: Image.Image) -> Iterator[Rgba]:
    for index in range(getattr(image, "n_frames", 1)):
        image.seek(index)
        yield to_rgba(image)


def _png_frames(image: PngImageFile) -> Iterator[Rgba]:
    """Pillow darkens and thins translucent patches as it blends them, so we composite here."""
    canvas = Image.new("RGBA", image.size)
    for index in range(bool(image.info.get("default_image")), image.n_frames):
        image.seek(index)
        image.blend_op = Blend.OP_SOURCE
        box = image.info["bbox"]
        patch = Image.fromarray(to_rgba(image.crop(box)))
        before = canvas.crop(box)
        is_over = image.info["blend"] == Blend.OP_OVER
        canvas.paste(Image.alpha_composite(before, patch) if is_over else patch, box)
        yield np.array(canvas)
        if image.info["disposal"] != Disposal.OP_NONE:
            canvas.paste(before if image.info["disposal"] == Disposal.OP_PREVIOUS else 0, box)
