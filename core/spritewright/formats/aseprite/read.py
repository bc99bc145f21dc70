"""Reads a file as a picture, an animation or a palette. Call these inside `reading(path)`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from spritewright.arrays import Colors, Rgba
from spritewright.errors import SpritewrightError
from spritewright.formats import limits
from spritewright.formats.animation import Animation, Frame
from spritewright.formats.aseprite.document import Document
from spritewright.formats.aseprite.flatten import check_drawable, flatten
from spritewright.formats.aseprite.parse import parse
from spritewright.formats.failures import reading
from spritewright.formats.srgb import to_rgba


def read_first_frame(path: Path) -> Rgba:
    document = _load(path)
    check_drawable(document)
    return _in_srgb(flatten(document, document.pages[0]), document)


def read_frames(path: Path) -> Animation | None:
    """Every frame once, in the timeline's order. None if there is only one."""
    document = _load(path)
    if (count := len(document.pages)) == 1:
        return None
    check_drawable(document)

    def decode() -> Iterator[Frame]:
        with reading(path):
            for page in document.pages:
                yield Frame(_in_srgb(flatten(document, page), document), page.seconds)

    tags = tuple(document.tags)
    plays = tags[0].repeats if len(tags) == 1 and tags[0].is_all_of(count) else 0
    return Animation(decode, count, plays, tags=tags)


def read_colors(path: Path) -> Colors:
    """Clear entries at the end are no colours. Any others stay, so that no index moves."""
    document = _load(path)
    visible = np.flatnonzero(document.palette[:, 3])
    if not len(visible):
        raise SpritewrightError("this palette holds no colours")
    limits.check_count(visible[-1] + 1, limits.MAX_PALETTE_COLORS, "colours")
    return _in_srgb(document.palette[None, : visible[-1] + 1], document)[0, :, :3]


def _load(path: Path) -> Document:
    limits.check_count(path.stat().st_size, limits.MAX_ASEPRITE_BYTES, "bytes in an Aseprite file")
    return parse(path.read_bytes())


def _in_srgb(pixels: Rgba, document: Document) -> Rgba:
    if document.profile is None:
        return pixels
    image = Image.fromarray(pixels)
    image.info["icc_profile"] = document.profile
    return to_rgba(image)
