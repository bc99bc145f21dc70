"""Adobe's binary palettes: colour tables (.act) and swatch exchange (.ase)."""

import struct

from spritewright.errors import SpritewrightError
from spritewright.formats.palettes.hex_list import Color

_COLOR_BLOCK = 1
_UNREAD_MODELS = {b"CMYK": "CMYK", b"LAB ": "Lab"}


def parse_color_table(data: bytes) -> list[Color]:
    """256 colours, then perhaps how many of them count.

    The transparent index after that is ignored: many programs write 0 where they mean none.
    """
    if len(data) not in (768, 772):
        raise SpritewrightError(f"an .act palette has 768 or 772 bytes, but this has {len(data)}")
    count = int.from_bytes(data[768:770]) or 256
    return list(struct.iter_unpack("3B", data[:768]))[:count]


def parse_swatch_exchange(data: bytes) -> list[Color]:
    try:
        (count,) = struct.unpack_from(">I", data, 8)
        colors, offset = [], 12
        for _ in range(count):
            kind, length = struct.unpack_from(">HI", data, offset)
            if kind == _COLOR_BLOCK:
                colors.append(_swatch(data[offset + 6 : offset + 6 + length]))
            offset += 6 + length
    except struct.error as error:
        raise SpritewrightError("this .ase palette is truncated; export it again") from error
    return colors


def _swatch(block: bytes) -> Color:
    (name_length,) = struct.unpack_from(">H", block)
    (model,) = struct.unpack_from("4s", block, 2 + 2 * name_length)
    if model in _UNREAD_MODELS:
        raise SpritewrightError(
            f"{_UNREAD_MODELS[model]} swatches are not read; convert them to RGB and export again"
        )
    is_grey = model.lower() == b"gray"
    values = struct.unpack_from(">f" if is_grey else ">3f", block, 6 + 2 * name_length)
    if not (is_grey or model == b"RGB ") or not all(-0.001 < value < 1.001 for value in values):
        raise SpritewrightError("this .ase palette holds a damaged swatch; export it again")
    red, green, blue = (round(value * 255) for value in (values * 3)[:3])
    return red, green, blue
