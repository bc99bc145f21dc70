"""Palettes that are text: GIMP's .gpl, JASC .pal, paint.net's .txt and plain hex lists."""

import re

from spritewright.arrays import Colors
from spritewright.errors import SpritewrightError
from spritewright.formats.palettes.hex_list import Color, Lines, not_a_color, parse_hex_list

_TRIPLE = r"([0-9]{1,3})[\s,]+([0-9]{1,3})[\s,]+([0-9]{1,3})(?=$|[\s#;]|,(?![0-9]))"
_DECIMAL = re.compile(_TRIPLE)
_SECOND_DECIMAL = re.compile(r"[\s,;]+" + _TRIPLE)
_GIMP_FIELD = re.compile(r"(name|columns|channels)\s*:", re.IGNORECASE)


def parse(text: str, suffix: str) -> list[Color]:
    numbered = enumerate((line.strip() for line in text.splitlines()), start=1)
    lines = [(number, line) for number, line in numbered if line]
    content = [(number, line) for number, line in lines if not line.startswith(("#", ";", "//"))]
    heading = content[0][1].lower() if content else ""
    if heading.startswith("gimp palette"):
        return [_decimal(*entry) for entry in content[1:] if not _GIMP_FIELD.match(entry[1])]
    if heading.startswith("jasc-pal"):
        return _parse_jasc(content)
    alpha_first = suffix == ".txt" or "paint.net" in text[:200].lower()
    return parse_hex_list(lines, alpha_first)


def _parse_jasc(lines: Lines) -> list[Color]:
    if len(lines) < 3 or not re.fullmatch("[0-9]{1,6}", lines[2][1]):
        raise SpritewrightError("a JASC palette needs a version, then the number of its colours")
    colors = [_decimal(*entry) for entry in lines[3:]]
    if len(colors) < int(lines[2][1]):
        raise SpritewrightError(
            f"truncated: it promises {lines[2][1]} colours, but {len(colors)} follow"
        )
    return colors


def _decimal(number: int, line: str) -> Color:
    match = _DECIMAL.match(line)
    if not match or max(map(int, match.groups())) > 255:
        raise not_a_color(number, line, "three numbers from 0 to 255")
    red, green, blue = map(int, match.groups())
    # Some programs name a colour by its own numbers.
    second = _SECOND_DECIMAL.match(line, match.end())
    if second and tuple(map(int, second.groups())) != (red, green, blue):
        raise SpritewrightError(f"line {number}: it holds two colours; give each its own line")
    return red, green, blue


def encode_gimp(colors: Colors, name: str) -> bytes:
    lines = ["GIMP Palette", f"Name: {' '.join(name.split())}", "Columns: 8", "#"]
    lines += [f"{r:3} {g:3} {b:3}\t{r:02x}{g:02x}{b:02x}" for r, g, b in colors.tolist()]
    return "\n".join([*lines, ""]).encode(errors="replace")


def encode_hex(colors: Colors, name: str) -> bytes:
    return "".join(f"{color.tobytes().hex()}\n" for color in colors).encode()
