"""Tells gradients from flat areas, lines and edges."""

import numpy as np

from spritewright.arrays import Mask, Rgba
from spritewright.color.codes import RGB, Tally, packed
from spritewright.grid.neighbours import EDGE, Wraps, difference, in_areas, padded, windows
from spritewright.palette.flats import without_ramps

_REACH = 16
_LEAST_CHANGE = 3


def find_gradients(pixels: Rgba, even: Tally, wraps: Wraps) -> Mask:
    """The cells of areas whose colour drifts. `even` holds the source's even colours."""
    around = padded(pixels, _REACH, wraps)
    inside = slice(_REACH, -_REACH)
    drifts = _drifts(around[inside]) | _drifts(around[:, inside].swapaxes(0, 1)).T
    codes = packed(pixels)
    shaded = in_areas(pixels, wraps) & (codes > RGB)
    shaded &= without_ramps(even).count(codes & RGB) == 0
    # Noise makes a lone cell seem to drift; in a gradient most of its neighbours do too.
    votes = np.where(drifts, np.int8(1), np.int8(-1)) * shaded
    return shaded & (windows(padded(votes, 2, wraps), 5, np.add) > 0)


def _drifts(rows: Rgba) -> Mask:
    """Whether the colour changes along each row, within reach and short of any edge."""
    rows = np.ascontiguousarray(rows)
    places = np.arange(rows.shape[1], dtype=np.int32)
    edges = difference(rows[:, 1:], rows[:, :-1]) > EDGE
    starts = np.maximum.accumulate(np.pad(edges, ((0, 0), (1, 0))) * places, axis=1)
    ends = np.where(np.pad(edges, ((0, 0), (0, 1))), places, places[-1])
    ends = np.minimum.accumulate(ends[:, ::-1], axis=1)[:, ::-1]
    inside = slice(_REACH, -_REACH)
    # The cell beside an edge may be tinted by it, so the comparison stops one short.
    first = np.maximum(starts[:, inside] + 1, places[inside] - _REACH)
    last = np.minimum(ends[:, inside] - 1, places[inside] + _REACH)
    flat, offsets = rows.reshape(-1, 4), np.arange(len(rows))[:, None] * len(places)
    change = difference(flat.take(first + offsets, 0), flat.take(last + offsets, 0))
    return np.asarray((change >= _LEAST_CHANGE) & (first < last))
