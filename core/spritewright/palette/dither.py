"""Draws gradients as a pattern of two palette colours."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from spritewright.arrays import Floats, Mask, Rgba
from spritewright.color.codes import RGB, Codes, distinct, packed, to_codes, to_colors, unpacked
from spritewright.color.distances import distance, nearest
from spritewright.grid.neighbours import bands
from spritewright.options.pixelize import Dither
from spritewright.palette.mapping import Palette

_BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])
_BLUE_NOISE_SIDE = 64
_FAR = 0.33
_ROUGHNESS = np.array([0.03, 0.12, 0.12], np.float32)
"""The share of a pair's squared contrast that counts as error. Mixed hues look like confetti."""


def dither(
    pixels: Rgba, painted: Rgba, where: Mask, palette: Palette, pattern: Dither, strength: float
) -> Rgba:
    """`painted`, which is `pixels` in the palette, with the cells in `where` dithered."""
    result = packed(painted).copy()
    for rows in bands(*where.shape):
        mixed, codes = where[rows], packed(pixels[rows])[where[rows]]
        known, inverse = distinct(codes & RGB)
        darker, lighter, share = _mixtures(known, palette)
        shares = np.zeros(mixed.shape, np.float32)
        shares[mixed] = ((share - 0.5) / max(strength, 1e-3) + 0.5).clip(0, 1)[inverse]
        lit = _pattern(shares, pattern, rows.start)[mixed]
        result[rows][mixed] = np.where(lit, lighter[inverse], darker[inverse]) | codes & ~RGB
    return unpacked(result)


def _mixtures(codes: Codes, palette: Palette) -> tuple[Codes, Codes, Floats]:
    """For each colour, the darker and the lighter of two that mix to it, and the latter's share."""
    points, corners = palette.space(to_colors(codes)), palette.space(palette.colors)
    first = nearest(points, corners)
    second, share = first.copy(), np.zeros(len(codes), np.float32)
    for index in np.flatnonzero(np.bincount(first)):
        members = np.flatnonzero(first == index)
        ways = corners - corners[index]
        lengths = (ways**2).sum(axis=1) + 1e-12
        along = ((points[members] - corners[index]) @ ways.T / lengths).clip(0, 1)
        gain = lengths * along**2
        worth = np.where(along > 0, gain - ways**2 @ _ROUGHNESS, -np.inf)
        best = np.arange(len(members)), worth.argmax(axis=1)
        # A partner that leads sideways adds specks and no likeness, a far one most of all.
        error = distance(points[members], corners[index]) ** 2
        helps = gain[best] > error * np.where(lengths[best[1]] > _FAR**2, 0.85, 0.2)
        second[members], share[members] = best[1], along[best] * helps
    table, swap = to_codes(palette.colors), corners[second, 0] < corners[first, 0]
    darker, lighter = np.where(swap, second, first), np.where(swap, first, second)
    return table[darker], table[lighter], np.where(swap, 1 - share, share)


def _pattern(shares: Floats, pattern: Dither, top: int) -> Mask:
    """True in about that share of the cells. `top` is the row of the picture that comes first."""
    if pattern == "floyd-steinberg":
        levels = Image.fromarray(np.rint(shares * 255).astype(np.uint8))
        return np.asarray(
            levels.convert("1", dither=Image.Dither.FLOYDSTEINBERG).convert("L"), bool
        )
    ranks = _BAYER if pattern == "bayer" else _blue_noise()
    thresholds = ((ranks + 0.5) / ranks.size).astype(np.float32)
    thresholds = thresholds.take(top + np.arange(shares.shape[0]), 0, mode="wrap")
    return shares > thresholds.take(np.arange(shares.shape[1]), 1, mode="wrap")


@cache
def _blue_noise() -> NDArray[np.intp]:
    """A tile's cells ranked by Ulichney's rule: each next one goes in the largest void."""
    side = _BLUE_NOISE_SIDE
    apart = np.minimum(np.arange(side), side - np.arange(side)) ** 2
    # In whole numbers, so that every machine breaks ties alike.
    bump = np.rint(2**20 * np.exp(-np.add.outer(apart, apart) / 4.5)).astype(np.int32)
    bump[0, 0] = 2**29
    bumps = np.tile(bump, (2, 2))
    crowding = (np.random.PCG64(0).random_raw((side, side)) % 2**15).astype(np.int32)
    ranks = np.empty((side, side), np.intp)
    for rank in range(side**2):
        row, column = divmod(int(crowding.argmin()), side)
        ranks[row, column] = rank
        crowding += bumps[side - row : 2 * side - row, side - column : 2 * side - column]
    return ranks
