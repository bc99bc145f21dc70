"""Where a picture's colours step, along each axis, at full size and at each halving of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from spritewright.arrays import Rgba
from spritewright.color.codes import packed, unpacked
from spritewright.grid.neighbours import bands

BINS = 4
"""A profile's entries to a pixel."""

Profile: TypeAlias = NDArray[np.float64]
"""How much edge there is at each distance along an axis, summed over the other."""

_SMALLEST = 12  # pixels a side: fewer cannot hold enough cells to show a grid
_FAINTEST = 6  # levels, summed over the channels
_ENOUGH_ROWS, _WIDEST_STRIDE = 96, 6


@dataclass(frozen=True, eq=False)
class Edges:
    """Those of a picture that was reduced `zoom` times."""

    zoom: int
    x: Profile
    y: Profile

    def __add__(self, other: "Edges") -> "Edges":
        return Edges(self.zoom, self.x + other.x, self.y + other.y)


def edge_pyramid(image: Rgba) -> Iterator[Edges]:
    """From fine to coarse. Blur, ringing and noise fade at the size where a cell is few pixels."""
    picture, zoom = Image.fromarray(image), 1
    if packed(image).min() < 0xFF000000:
        picture = picture.convert("RGBa")
        image = np.asarray(picture)
    else:  # Opaque pixels are premultiplied as they are, which Pillow would spend time on.
        picture = Image.frombuffer("RGBX", picture.size, packed(image), "raw", "RGBX", 0, 1)
    while min(picture.size) >= _SMALLEST:
        codes = packed(image)
        yield Edges(zoom, _profile(codes), _profile(codes.T))
        picture, zoom = picture.reduce(2), zoom * 2
        image = np.asarray(picture)


def _profile(codes: NDArray[np.uint32]) -> Profile:
    """Each edge counts at its steepest point alone, so a blurred one is as narrow as any."""
    stride = min(max(len(codes) // _ENOUGH_ROWS, 1), _WIDEST_STRIDE)
    rows, width = codes[stride // 2 :: stride], codes.shape[1]
    profile = np.zeros(width * BINS + 1)
    for band in bands(len(rows), width, 2**18):
        steps = _steps(unpacked(rows[band]))
        floor = _FAINTEST + 2 * int(np.quantile(steps[::3, ::7], 0.25))
        flat = steps.ravel()
        middle = flat[1:-1]
        at = np.flatnonzero((middle > floor) & (middle > flat[:-2]) & (middle >= flat[2:])) + 1
        before, peak, after = (flat[at + shift].astype(np.float32) for shift in (-1, 0, 1))
        lean = (after - before) / (before + peak + after - 3 * np.minimum(before, after))
        places = np.rint((at % (width + 1) + lean) * BINS).astype(np.intp)
        # The root gives a step between two shades nearly the say of an outline.
        profile += np.bincount(places, np.sqrt(peak - floor), len(profile))
    return profile


def _steps(rows: Rgba) -> NDArray[np.int16]:
    """(rows, width + 1): the change at each border between pixels; none at the picture's own."""
    gaps = np.maximum(rows[:, 1:], rows[:, :-1]) - np.minimum(rows[:, 1:], rows[:, :-1])
    steps = np.zeros((len(rows), rows.shape[1] + 1), np.int16)
    for channel in range(4):
        steps[:, 1:-1] += gaps[..., channel]
    return steps
