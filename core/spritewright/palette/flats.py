"""Finds the flat colours of a source: those that an artist chose, as fills or as lines."""

from itertools import product

import numpy as np

from spritewright.arrays import Rgba
from spritewright.color.codes import RGB, Tally, packed, run_lengths, run_starts
from spritewright.grid.neighbours import bands

_MOST = 1024
_ONE_LEVEL_OFF = np.array([step for step in product((-1, 0, 1), repeat=3) if any(step)])


def even_colors(image: Rgba, cell_area: float) -> Tally:
    """The colours of pixels that equal the next to the right and below, counted in cells.

    Blends along an edge and noise rarely do. Rows and columns wrap around, so that rolling a
    tile does not change the count.
    """
    found = Tally()
    for rows in bands(*image.shape[:2]):
        band = packed(image[rows])
        even, across = np.empty((2, *band.shape), bool)
        np.equal(band[:-1], band[1:], out=even[:-1])
        even[-1] = band[-1] == packed(image[(rows.start + len(band)) % len(image)])
        np.equal(band.ravel()[:-1], band.ravel()[1:], out=across.ravel()[:-1])
        across[:, -1] = band[:, -1] == band[:, 0]
        even &= across
        codes = band[even]
        starts = run_starts(codes)
        codes, lengths = codes[starts], run_lengths(starts, len(codes))
        found += Tally.of(codes, lengths * (codes > RGB).astype(np.float64))
    found = found.where(found.counts >= cell_area / 3).most(_MOST)
    return Tally(found.codes, found.counts / cell_area)


def without_ramps(even: Tally) -> Tally:
    """Leaves out the steps of slow gradients, each much as common as the colours one level off."""
    colors = even.colors.T
    # (steps, colours): a row of sorted codes is looked up much sooner than scattered ones.
    near = even.codes + _ONE_LEVEL_OFF @ 256 ** np.arange(3)[:, None]
    lower, higher = _ONE_LEVEL_OFF < 0, _ONE_LEVEL_OFF > 0
    unreal = lower @ (colors == 0) | higher @ (colors == 255)
    return even.where(even.counts > 2 * (even.count(near.astype(np.uint32)) * ~unreal).sum(axis=0))
