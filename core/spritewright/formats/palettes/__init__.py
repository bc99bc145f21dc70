"""Palette files: GIMP, hex, JASC, paint.net, Adobe, Aseprite and swatch images."""

from pathlib import Path

import numpy as np

from spritewright.arrays import Colors
from spritewright.errors import OptionError, SpritewrightError
from spritewright.formats.atomic import write_atomically
from spritewright.formats.failures import reading
from spritewright.formats.kinds import (
    ADOBE_SWATCHES,
    PICTURE_SUFFIXES,
    is_aseprite,
    refuse_lfs_pointer,
)
from spritewright.formats.limits import MAX_PALETTE_BYTES, MAX_PALETTE_COLORS, check_count
from spritewright.formats.palettes import adobe, swatches, text
from spritewright.formats.read import read_image

_WRITERS = {".gpl": text.encode_gimp, ".hex": text.encode_hex, ".png": swatches.encode_png}


def read_palette(path: Path) -> Colors:
    """In the file's order. Repeated colours stay, so that indices match the artist's."""
    with reading(path):
        with path.open("rb") as file:
            data = file.read(MAX_PALETTE_BYTES + 1)
        refuse_lfs_pointer(data)
        if is_aseprite(data):
            from spritewright.formats.aseprite.read import read_colors

            return read_colors(path)
        if path.suffix.lower() in PICTURE_SUFFIXES:
            return swatches.colors_of(read_image(path))
        check_count(len(data), MAX_PALETTE_BYTES, "bytes in a palette")
        return parse_palette(data, path.suffix.lower())


def parse_palette(data: bytes, suffix: str) -> Colors:
    """The content decides the form; `suffix` only settles what the content leaves open."""
    if data.startswith(ADOBE_SWATCHES):
        colors = adobe.parse_swatch_exchange(data)
    elif suffix == ".act":
        colors = adobe.parse_color_table(data)
    else:
        _refuse_rare_forms(data, suffix)
        colors = text.parse(data.decode("utf-8-sig", "replace"), suffix)
    if not colors:
        raise SpritewrightError("this palette holds no colours")
    check_count(len(colors), MAX_PALETTE_COLORS, "colours")
    return np.array(colors, np.uint8)


def _refuse_rare_forms(data: bytes, suffix: str) -> None:
    if data.startswith(b"RIFF"):
        form = "a Microsoft RIFF palette"
    elif suffix == ".aco":
        form = "a Photoshop .aco swatch file"
    elif data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise SpritewrightError("this is UTF-16 text; save it as UTF-8")
    elif b"\0" in data or (len(data) == 768 and suffix == ".pal" and b"JASC" not in data[:9]):
        form = "a raw binary palette"
    else:
        return
    raise SpritewrightError(f"{form} is not read; export the palette as .gpl, .hex or PNG")


def check_palette_output(path: Path) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise OptionError(f"{path}: a palette is written as .gpl, .hex or .png")


def write_palette(path: Path, colors: Colors) -> None:
    """In the form that the extension names."""
    check_palette_output(path)
    write_atomically(path, _WRITERS[path.suffix.lower()](colors, path.stem))
