"""What a file holds. Its pixels stay packed until a frame is drawn."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spritewright.formats.animation import Tag


class Layer(NamedTuple):
    """`groups` are the indices of the groups around it, the outermost first."""

    name: str
    groups: tuple[int, ...]
    is_shown: bool
    is_background: bool
    mode: int
    opacity: int
    tileset: int | None


class Stored(NamedTuple):
    """Rows of pixels, or of a tilemap's 32-bit tiles."""

    width: int
    height: int
    data: memoryview
    is_compressed: bool = True


class Cel(NamedTuple):
    """A layer's part of one frame. `masks` are a tilemap's: see `records.TILEMAP`."""

    x: int
    y: int
    opacity: int
    z_index: int
    stored: Stored
    masks: tuple[int, ...] = ()


class Tileset(NamedTuple):
    """`stored` has the tiles one below another. It is None if they are in another file."""

    width: int
    height: int
    stored: Stored | None


class Page(NamedTuple):
    """One frame: its cels by layer, and (256, 4) RGBA colours, as a palette may change in time."""

    seconds: Fraction
    cels: dict[int, Cel]
    colors: NDArray[np.uint8]


@dataclass
class Document:
    """`palette` is the first frame's, as (count, 4) RGBA. `pixel_bytes` is 1 if it is indexed."""

    width: int
    height: int
    pixel_bytes: int
    flags: int
    clear_index: int
    layers: list[Layer] = field(default_factory=list)
    pages: list[Page] = field(default_factory=list)
    tilesets: dict[int, Tileset] = field(default_factory=dict)
    tags: list[Tag] = field(default_factory=list)
    palette: NDArray[np.uint8] = field(default_factory=lambda: np.empty((0, 4), np.uint8))
    profile: bytes | None = None
