"""Where each frame lies on a sheet."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spritewright.arrays import Rgba
from spritewright.errors import SpritewrightError


@dataclass(frozen=True, eq=False)
class Clip:
    """A named animation, with the time of each frame. Without `seconds`, one still picture.

    `anchor` is its own pivot, in shares of a frame's width and height from the top left.
    """

    name: str
    frames: Sequence[Rgba]
    seconds: Sequence[float] = ()
    loop: bool = True
    anchor: tuple[float, float] | None = None


class Box(NamedTuple):
    x: int
    y: int
    w: int
    h: int

    @property
    def pixels(self) -> tuple[slice, slice]:
        return slice(self.y, self.y + self.h), slice(self.x, self.x + self.w)


class Slot(NamedTuple):
    """The part `kept` of a frame of `size` (width, height) lies at `region` on the sheet."""

    region: Box
    kept: Box
    size: tuple[int, int]


class Tag(NamedTuple):
    """A clip on a sheet. `frames` are indices into the slots."""

    name: str
    frames: range
    seconds: tuple[float, ...]
    loop: bool
    anchor: tuple[float, float] | None = None


@dataclass(frozen=True)
class Atlas:
    """`slots` follow the clips' frames in order. `pivot` is in pixels from a frame's top left."""

    size: tuple[int, int]
    slots: tuple[Slot, ...]
    tags: tuple[Tag, ...]
    extrude: int = 0
    pivot: tuple[float, float] | None = None

    def paint(self, frames: Iterable[Rgba]) -> Rgba:
        """The sheet, from one frame for each slot."""
        sheet, rim = np.zeros((self.size[1], self.size[0], 4), np.uint8), self.extrude
        for slot, frame in zip(self.slots, frames, strict=True):
            x, y, width, height = slot.region
            grown = Box(x - rim, y - rim, width + 2 * rim, height + 2 * rim)
            sides = (rim, rim), (rim, rim), (0, 0)
            sheet[grown.pixels] = np.pad(frame[slot.kept.pixels], sides, "edge")
        return sheet


def check_names(atlas: Atlas, image: str) -> None:
    """A file name that is not UTF-8 reaches Python with lone surrogates, which no engine reads."""
    for name in (image, *(tag.name for tag in atlas.tags)):
        if name.encode(errors="replace").decode() != name:
            raise SpritewrightError(f"the name {name!a} is not UTF-8; rename it")
