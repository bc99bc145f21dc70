"""A picture's own colours and how they lie, which is what a given palette is matched to."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Colors, Floats, Mask, Rgba
from spritewright.color.codes import RGB, packed, to_codes
from spritewright.color.distances import distance, nearest
from spritewright.grid.neighbours import Wraps, bands
from spritewright.options.kinds import MAX_COLORS
from spritewright.palette.census import Census
from spritewright.palette.fit import fit_colors
from spritewright.palette.flats import without_ramps
from spritewright.palette.mapping import Palette
from spritewright.palette.points import STRAY_TOLERANCE
from spritewright.palette.space import to_points


@dataclass(frozen=True, eq=False)
class Inks:
    colors: Colors
    weights: Floats
    """The say that each has. Area counts for less than it would, or a sky outvotes an eye."""
    are_flat: Mask
    borders: NDArray[np.float64]
    """(inks, inks): how often each lies one or two cells from each other."""


def find_inks(census: Census, frames: Sequence[tuple[Rgba, Wraps]], palette: Colors) -> Inks:
    """`census` is of `frames`, and not empty. A longer `palette` calls for more inks."""
    is_pixel_art = census.is_pixel_art(MAX_COLORS)
    limit = MAX_COLORS if is_pixel_art else min(MAX_COLORS, 32 + 3 * len(palette))
    colors = fit_colors(census, limit, may_drop_flats=False)
    even = without_ramps(census.even.most(1024)).count(to_codes(colors))
    if even.any():
        # A region's stray tints are part of it, or they would be left as a halo.
        to_flat = _gaps(colors, colors[even > 0])
        kept = (even > 0) | (to_flat > np.minimum(STRAY_TOLERANCE, _gaps(colors, palette)))
        colors, even = colors[kept], even[kept]
    owners = nearest(to_points(census.every.colors), to_points(colors))
    areas = np.bincount(owners, census.every.counts, len(colors)).clip(min=1)
    # A step of a gradient may be even here and there, but not over much of its area.
    are_flat = even >= areas / 10
    return Inks(colors, np.sqrt(areas).astype(np.float32), are_flat, _borders(colors, frames))


def _gaps(colors: Colors, others: Colors) -> Floats:
    gaps: Floats = distance(to_points(colors)[:, None], to_points(others)).min(axis=1)
    return gaps


def _borders(inks: Colors, frames: Sequence[tuple[Rgba, Wraps]]) -> NDArray[np.float64]:
    clear, plain = len(inks), Palette(inks)
    counts = np.zeros((clear + 1) ** 2)
    for pixels, wraps in frames:
        codes = packed(pixels)
        labels = np.empty(codes.shape, np.uint16)
        for rows in bands(*codes.shape):
            found = plain.choose(codes[rows].ravel()).reshape(codes[rows].shape)
            labels[rows] = np.where(codes[rows] > RGB, found, clear)
        # The second step sees across a blend or a thin line between two regions.
        for (lines, wrap), step in product(zip((labels, labels.T), wraps, strict=True), (1, 2)):
            first = lines if wrap else lines[step:]
            second = np.roll(lines, step, axis=0) if wrap else lines[:-step]
            differ = first != second
            pairs = first[differ].astype(np.uint32) * (clear + 1) + second[differ]
            counts += np.bincount(pairs, minlength=len(counts))
    one_way = counts.reshape(clear + 1, -1)[:clear, :clear]
    return one_way + one_way.T
