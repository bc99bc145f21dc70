"""Colours packed into one number each, which is how they are compared, sorted and counted."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Colors, Rgba

Codes: TypeAlias = NDArray[np.uint32]
"""Red in the lowest byte, then green, blue and, where it is kept, alpha."""

RGB = np.uint32(0xFFFFFF)


def packed(pixels: Rgba) -> Codes:
    """One code a pixel, alpha included. It shares memory with a contiguous `pixels`."""
    return np.ascontiguousarray(pixels).view("<u4")[..., 0]


def visible(pixels: Rgba) -> Codes:
    """As `packed`, with every clear pixel as 0."""
    codes = packed(pixels)
    return codes * (codes > RGB)


def unpacked(codes: Codes) -> Rgba:
    return np.ascontiguousarray(codes, "<u4")[..., None].view(np.uint8)


def to_codes(colors: Colors) -> Codes:
    wide = np.zeros((len(colors), 4), np.uint8)
    wide[:, :3] = colors
    return packed(wide)


def to_colors(codes: Codes) -> Colors:
    return unpacked(codes)[..., :3]


def luma(codes: Codes) -> Codes:
    """A quick measure of lightness, from 0 to 255."""
    red, green, blue = codes & 255, codes >> 8 & 255, codes >> 16 & 255
    return np.asarray((77 * red + 150 * green + 29 * blue) >> 8)


def distinct(codes: Codes) -> tuple[Codes, NDArray[np.intp]]:
    """As `np.unique` with `return_inverse` on a flat array, in a third of the time.

    Nor does it import `numpy.ma`, which would take longer than converting a small sprite.
    """
    keyed = codes.astype("<u8") << np.uint64(32) | np.arange(len(codes), dtype="<u8")
    keyed.sort()
    places, ordered = keyed.view("<u4").reshape(-1, 2).T
    first = run_starts(ordered)
    inverse = np.empty(len(codes), np.intp)
    inverse[places] = np.repeat(np.arange(len(first)), run_lengths(first, len(codes)))
    return ordered[first], inverse


def run_starts(codes: Codes) -> NDArray[np.intp]:
    """Where each run of equal codes begins."""
    changes = np.empty(len(codes), bool)
    changes[:1] = True
    np.not_equal(codes[1:], codes[:-1], out=changes[1:])
    return np.flatnonzero(changes)


def run_lengths(starts: NDArray[np.intp], total: int) -> NDArray[np.intp]:
    """Of the runs that begin at `starts`, among so many codes in all."""
    ends = np.empty_like(starts)
    ends[:-1], ends[-1:] = starts[1:], total
    return ends - starts


@dataclass(frozen=True)
class Tally:
    """How much there is of each colour. `codes` are distinct, sorted and without alpha."""

    codes: Codes = field(default_factory=lambda: np.empty(0, np.uint32))
    counts: NDArray[np.float64] = field(default_factory=lambda: np.empty(0))

    @staticmethod
    def of(codes: Codes, weights: NDArray[np.float64] | None = None) -> "Tally":
        if weights is None:
            ordered = codes.ravel() & RGB
            ordered.sort()
            starts = run_starts(ordered)
            return Tally(ordered[starts], run_lengths(starts, len(ordered)).astype(np.float64))
        colors, inverse = distinct(codes & RGB)
        return Tally(colors, np.bincount(inverse, weights, len(colors)).astype(np.float64))

    @staticmethod
    def joined(tallies: Iterable["Tally"]) -> "Tally":
        if len(parts := [each for each in tallies if len(each)]) < 2:
            return parts[0] if parts else Tally()
        codes = np.concatenate([each.codes for each in parts])
        return Tally.of(codes, np.concatenate([each.counts for each in parts]))

    def __len__(self) -> int:
        return len(self.codes)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally.joined((self, other))

    @property
    def colors(self) -> Colors:
        return to_colors(self.codes)

    def where(self, keep: NDArray[np.bool_]) -> "Tally":
        return Tally(self.codes[keep], self.counts[keep])

    def without(self, colors: Colors) -> "Tally":
        return self.where((self.codes[:, None] != to_codes(colors)).all(axis=1))

    def most(self, count: int) -> "Tally":
        """The `count` commonest colours."""
        kept = np.sort(np.argsort(-self.counts, kind="stable")[:count])
        return Tally(self.codes[kept], self.counts[kept])

    def count(self, codes: Codes) -> NDArray[np.float64]:
        """How much there is of each of `codes`, which may have any shape."""
        if not len(self):
            return np.zeros(codes.shape)
        at = np.searchsorted(self.codes[:-1], codes)
        return np.where(self.codes[at] == codes, self.counts[at], 0)
