"""The kinds of value that an option takes.

Each kind reads what a person types (a flag, a TOML value) as well as a Python value, and raises
ValueError or TypeError for anything else. Reading a value twice changes nothing.
"""

import operator
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, TypeAlias

from spritewright.formats.kinds import is_file_object

Rgb: TypeAlias = tuple[int, int, int]

MAX_COLORS = 256
PALETTE_NAMES = ("pico-8", "gameboy", "db16", "db32", "sweetie-16", "endesga-32")


class Kind:
    """`name` tells a host which control to show; `metavar` is the value in a flag's help."""

    name: ClassVar[str]

    @property
    def metavar(self) -> str:
        return self.name.upper()

    @property
    def expected(self) -> str:
        """What to give instead of a bad value, to follow "takes"."""
        raise NotImplementedError

    def parse(self, value: Any) -> Any:
        raise NotImplementedError


@dataclass(frozen=True)
class Number(Kind):
    name = "number"
    metavar = "N"
    minimum: float
    maximum: float

    @property
    def expected(self) -> str:
        return f"a number from {self.minimum:g} to {self.maximum:g}"

    def parse(self, value: Any) -> float:
        if isinstance(value, bool) or not self.minimum <= float(value) <= self.maximum:
            raise ValueError
        return float(value)


@dataclass(frozen=True)
class Count(Kind):
    """A whole number, or one of `choices` in its place."""

    name = "count"
    minimum: int
    maximum: int
    choices: tuple[str, ...] = ()

    @property
    def metavar(self) -> str:
        return "|".join(("N", *self.choices))

    @property
    def expected(self) -> str:
        return " or ".join((f"a whole number from {self.minimum} to {self.maximum}", *self.choices))

    def parse(self, value: Any) -> int | str:
        if isinstance(value, str) and value.strip().lower() in self.choices:
            return value.strip().lower()
        return _whole(value, self.minimum, self.maximum)


@dataclass(frozen=True)
class Choice(Kind):
    name = "choice"
    choices: tuple[str, ...]

    @property
    def metavar(self) -> str:
        return "|".join(self.choices)

    @property
    def expected(self) -> str:
        return f"one of {', '.join(self.choices)}"

    def parse(self, value: Any) -> str:
        return self.choices[self.choices.index(_spelled(value))]


@dataclass(frozen=True)
class Switch(Kind):
    name = "switch"
    metavar = ""
    expected = "true or false"

    def parse(self, value: Any) -> bool:
        return bool(("false", "true").index(_spelled(value)))


@dataclass(frozen=True)
class Pair(Kind):
    """Two whole numbers, typed as 64x48; where `first_alone` is set, 64 or x48 will do."""

    name = "pair"
    parts: tuple[str, str]
    minimum: int
    maximum: int
    first_alone: bool = False

    @property
    def metavar(self) -> str:
        return ("{0}[x{1}]|x{1}" if self.first_alone else "{}x{}").format(*self.parts)

    @property
    def expected(self) -> str:
        forms = "x".join(self.parts) + (" or {} or x{}".format(*self.parts) * self.first_alone)
        return f"{forms}, in whole numbers from {self.minimum} to {self.maximum}"

    def parse(self, value: Any) -> int | tuple[int | None, int]:
        if isinstance(value, str):
            value = re.split("[xX,\N{MULTIPLICATION SIGN}]", value)
            value[0] = value[0].strip() or None
        parts = list(value) if isinstance(value, Iterable) else [value]
        if self.first_alone and len(parts) == 2 and parts[0] is None:
            return None, _whole(parts[1], self.minimum, self.maximum)
        numbers = [_whole(part, self.minimum, self.maximum) for part in parts]
        if self.first_alone and len(numbers) == 1:
            return numbers[0]
        first, second = numbers
        return first, second


@dataclass(frozen=True)
class Color(Kind):
    """Kept as #rrggbb, or one of `choices` in its place."""

    name = "color"
    choices: tuple[str, ...] = ()

    @property
    def metavar(self) -> str:
        return "|".join((*self.choices, "RRGGBB"))

    @property
    def expected(self) -> str:
        return " or ".join((*self.choices, "a colour in hex, such as 1d2b53 or #000"))

    def parse(self, value: Any) -> str:
        if isinstance(value, str) and _spelled(value) in self.choices:
            return _spelled(value)
        return "#" + bytes(parse_rgb(value)).hex()


@dataclass(frozen=True)
class ColorList(Kind):
    """Kept as a tuple of distinct #rrggbb. Typed with commas or spaces between them."""

    name = "colors"
    metavar = "RRGGBB,..."
    expected = f"up to {MAX_COLORS} colours in hex, such as 1d2b53,ff004d"

    def parse(self, value: Any) -> tuple[str, ...] | None:
        listed = value.replace(",", " ").split() if isinstance(value, str) else value
        colors = tuple(dict.fromkeys(Color().parse(color) for color in listed))
        _whole(len(colors), 0, MAX_COLORS)
        return colors or None  # An empty list lets a rule drop those that it inherits.


@dataclass(frozen=True)
class Location(Kind):
    name = "path"
    folder: bool = False

    @property
    def metavar(self) -> str:
        return "DIR" if self.folder else "IMAGE"

    @property
    def expected(self) -> str:
        return f"the path of {'a folder' if self.folder else 'an image'}"

    def parse(self, value: Any) -> Path:
        if not os.fspath(value).strip():
            raise ValueError
        return Path(os.path.expanduser(value))  # noqa: PTH111 - Path's raises for an unknown user


@dataclass(frozen=True)
class Picture(Kind):
    """Kept as a Path, or as the image, array or open file that was given. A host offers layers."""

    name = "picture"
    metavar = "IMAGE"
    expected = "the path of an image, or in Python a Pillow image, an array or a file object"

    def parse(self, value: Any) -> Any:
        return value if _is_picture_object(value) else Location().parse(value)


@dataclass(frozen=True)
class PictureFile(Location):
    """A `Picture` for which a host asks for a file."""

    expected = Picture.expected

    def parse(self, value: Any) -> Any:
        return Picture().parse(value)


@dataclass(frozen=True)
class Palette(Kind):
    """Kept as a built-in palette's name, a Path, a tuple of colours, or a picture in Python."""

    name = "palette"
    metavar = "NAME|FILE"
    choices: tuple[str, ...] = PALETTE_NAMES

    @property
    def expected(self) -> str:
        return f"{', '.join(self.choices)}, a palette file, or a list of 1 to {MAX_COLORS} colours"

    def parse(self, value: Any) -> Any:
        # An array of two dimensions lists colours.
        if _is_picture_object(value) and getattr(value, "ndim", 3) == 3:
            return value
        if isinstance(value, str):
            known = {name.replace("-", ""): name for name in self.choices}
            if name := known.get(_spelled(value).replace("-", "")):
                return name
            if not Path(value).suffix and Path(value).name == value:
                raise ValueError  # A bare word is a misspelt name, not a file.
        if isinstance(value, str | os.PathLike):
            return Location().parse(value)
        colors = tuple(parse_rgb(color) for color in value)
        _whole(len(colors), 1, MAX_COLORS)
        return colors


def parse_rgb(value: Any) -> Rgb:
    """Read `#rrggbb`, `rgb` (either with or without `#`) or three numbers from 0 to 255."""
    if isinstance(value, str):
        digits = value.strip().removeprefix("#")
        value = bytes.fromhex("".join(d * 2 for d in digits) if len(digits) == 3 else digits)
    red, green, blue = (_whole(channel, 0, 255) for channel in value)
    return red, green, blue


def _is_picture_object(value: Any) -> bool:
    return hasattr(type(value), "__array_interface__") or is_file_object(value)


def _spelled(value: Any) -> str:
    return re.sub("[_ ]", "-", str(value).strip().lower())


def _whole(value: Any, minimum: int, maximum: int) -> int:
    exact = isinstance(value, str) or (isinstance(value, float) and value.is_integer())
    number = int(value) if exact else operator.index(value)
    if isinstance(value, bool) or not minimum <= number <= maximum:
        raise ValueError
    return number
