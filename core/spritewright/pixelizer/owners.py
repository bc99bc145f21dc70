"""Shares a finished picture's cells out among the layers that it was flattened from.

Layers that were only drawn one by one would leave gaps where they meet, and fringes where one ends
beneath another. Here every array has one pixel a cell, and layers go from the bottom up.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from spritewright.arrays import Floats, Rgba
from spritewright.color.codes import packed, unpacked
from spritewright.color.distances import distance
from spritewright.color.oklab import to_oklab
from spritewright.palette.mapping import Palette

Owners = NDArray[np.intp]
"""(height, width): the layer in which each cell shows."""

_TIE = 0.02  # in Oklab: of layers that fit about as well, that which shows most wins
_COVERED = 0.15  # by so much a layer must fit better, to win a cell in which it does not show


def shares_shown(means: Sequence[Rgba]) -> list[Floats]:
    """How much of each cell a layer takes up, less what the layers above it cover."""
    shares, uncovered = [], np.ones(means[0].shape[:2], np.float32)
    for mean in reversed(means):
        shares.append(uncovered * mean[..., 3] / np.float32(255))
        uncovered -= shares[-1]
    return shares[::-1]


def find_owners(
    whole: Rgba, layers: Sequence[Rgba], means: Sequence[Rgba], palette: Palette | None
) -> Owners:
    """For each cell of `whole`, the layer that best accounts for its colour.

    That may be the finished layer's own cell, its mean colour (a line too thin to fill the cell),
    or its blend with what lies beneath (a shadow).
    """
    owners, least = np.zeros(whole.shape[:2], np.intp), np.full(whole.shape[:2], np.inf)
    wanted, blend = to_oklab(whole[..., :3].reshape(-1, 3)), Image.new("RGBA", whole.shape[1::-1])
    for index, share in enumerate(shares_shown(means)):
        own, mean = layers[index], means[index]
        blend.alpha_composite(Image.fromarray(mean))
        at = (mean[..., 3] | own[..., 3]) > 0
        offers = np.stack([own[at], mean[at], np.asarray(blend)[at]])
        offers[1:] = palette.paint(offers[1:]) if palette and at.any() else offers[1:]
        lab = to_oklab(offers[..., :3].reshape(-1, 3)).reshape(3, -1, 3)
        gaps = np.where(offers[..., 3] > 0, distance(lab, wanted[at.ravel()]), np.inf)
        cost = np.full(at.shape, np.inf)
        cost[at] = gaps.min(0) - _TIE * share[at] + _COVERED * (share[at] == 0)
        owners[cost < least], least = index, np.minimum(cost, least)
    return owners


def with_rim(owners: Owners, bare: Rgba, outlined: Rgba) -> Owners:
    """An outer outline goes to the highest layer that it lies beside."""
    body = np.where(bare[..., 3] >= 128, owners, -1)
    beside = np.max([np.roll(body, step, axis) for axis in (0, 1) for step in (-1, 1)], axis=0)
    return np.where((body < 0) & (packed(outlined) != packed(bare)), beside.clip(0), owners)


def shared_out(whole: Rgba, layers: Sequence[Rgba], owners: Owners) -> Iterator[Rgba]:
    """Layers that stack up to exactly `whole`. Each keeps its own cells where another hides it."""
    for index, layer in enumerate(layers):
        hidden = packed(layer) * ((owners > index) & (whole[..., 3] == 255))
        yield unpacked(np.where(owners == index, packed(whole), hidden))
