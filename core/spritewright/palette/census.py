"""Counts the colours of any number of frames. Where a colour lies makes no difference."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from spritewright.arrays import Rgba
from spritewright.color.codes import RGB, Tally, packed
from spritewright.grid.neighbours import EDGE, Wraps, bands, difference, in_areas
from spritewright.palette.hairlines import find_hairlines

_MOST = 2**18


@dataclass(frozen=True)
class Census:
    """Counts are in cells. Add censuses to count several pictures."""

    areas: Tally = field(default_factory=Tally)
    """Cells inside flat areas and gradients, whose colours can be trusted."""
    details: Tally = field(default_factory=Tally)
    """Cells on edges, lines and dots, whose colours may be a little off or blended."""
    hairlines: Tally = field(default_factory=Tally)
    """Dark cells drawn darker than their source's mean, whose colours the network had to guess."""
    even: Tally = field(default_factory=Tally)
    """The source's own colours, where it is even."""
    copied: bool = True
    """Every source had one colour a cell already."""

    @property
    def kinds(self) -> tuple[Tally, Tally, Tally]:
        return self.areas, self.details, self.hairlines

    @cached_property
    def every(self) -> Tally:
        return sum(self.kinds, Tally())

    def is_pixel_art(self, limit: int) -> bool:
        """Whether the sources were on their own grids, in at most `limit` colours."""
        return self.copied and len(self.every) <= limit

    def __add__(self, other: "Census") -> "Census":
        return Census(
            _bounded(self.areas + other.areas),
            _bounded(self.details + other.details),
            _bounded(self.hairlines + other.hairlines),
            _bounded(self.even + other.even),
            self.copied and other.copied,
        )


def take_census(pixels: Rgba, drawn: Rgba, means: Rgba, wraps: Wraps) -> Census:
    """`pixels` are `drawn` with its alpha settled; `means` are the source's.

    Each is one frame, or several as (height, width, frames, 4).
    """
    census = Census()
    height = len(pixels)
    for rows in bands(*pixels.shape[:2]):
        # With the rows above and below, so that a band's border is no edge.
        places = np.arange(rows.start - 1, min(rows.stop, height) + 1)
        around = pixels.take(places, 0, mode="wrap" if wraps[0] else "clip")
        smooth = in_areas(around, wraps)[1:-1]
        smooth &= difference(drawn[rows], means[rows]) <= EDGE // 2
        guessed = find_hairlines(drawn[rows], means[rows])
        codes = packed(pixels[rows])
        shown = codes > RGB
        kinds = smooth, ~smooth & ~guessed, guessed
        areas, details, hairlines = (
            Tally.of(codes.take(np.flatnonzero(kind & shown))) for kind in kinds
        )
        census += Census(areas, details, hairlines)
    return census


def _bounded(tally: Tally) -> Tally:
    """Drops the lowest bits of a vast number of colours, so that memory does not grow."""
    if len(tally) <= _MOST:
        return tally
    return Tally.of(tally.codes & np.uint32(0xFCFCFC) | np.uint32(0x020202), tally.counts)
