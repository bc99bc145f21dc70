"""Merges the noisy colours of worn pixel art into the few that were meant."""

import numpy as np

from spritewright.arrays import Floats, Rgba
from spritewright.color.codes import RGB, Codes, distinct, packed, to_codes, to_colors, unpacked
from spritewright.color.distances import distance, nearest
from spritewright.color.oklab import from_oklab, to_oklab
from spritewright.palette.clusters import group_means, squared_gaps

_REACH = 0.03
"""In Oklab: how far noise moves a colour. An artist's neighbouring shades lie further apart."""

_AXES = np.array([1, 1.4, 1.4], np.float32)  # Oklab makes little of differences in hue.
_FLARE = 0.02  # Noise is even in sRGB, so Oklab would make much of it in the shadows.
_NEARLY_CLEAR, _NEARLY_OPAQUE = 36, 192  # Blur reaches that far into a small cell.


class NoiseMerger:
    """Serves one picture or animation: a colour that one frame settled on serves the later ones."""

    def __init__(self) -> None:
        self._centres: Floats = np.empty((0, 3), np.float32)
        self._codes: Codes = np.empty(0, np.uint32)

    def merge(self, cells: Rgba) -> Rgba:
        alpha = cells[..., 3]
        shown, merged = alpha > _NEARLY_CLEAR, np.zeros(alpha.shape, np.uint32)
        if shown.any():
            codes, inverse = distinct(packed(cells)[shown] & RGB)
            points = to_oklab(to_colors(codes), _FLARE) * _AXES
            self._learn(codes, points, np.bincount(inverse).astype(np.float32))
            merged[shown] = self._codes[nearest(points, self._centres)][inverse]
        pixels = unpacked(merged)
        pixels[..., 3] = np.where(alpha >= _NEARLY_OPAQUE, 255, alpha * shown)
        return pixels

    def _learn(self, codes: Codes, points: Floats, counts: Floats) -> None:
        if len(self._centres):
            new = distance(points, self._centres[nearest(points, self._centres)]) > 1.3 * _REACH
            codes, points, counts = codes[new], points[new], counts[new]
        if not len(codes):
            return
        groups = distinct(nearest(points, _peaks(points, counts)).astype(np.uint32))[1]
        centres, totals = group_means(points, counts, groups, groups.max() + 1)
        meant = to_codes(from_oklab(centres / _AXES, _FLARE))
        # A colour that most of its cells have exactly came through unharmed.
        unharmed = counts > totals[groups] / 2
        meant[groups[unharmed]] = codes[unharmed]
        self._centres, self._codes = np.r_[self._centres, centres], np.r_[self._codes, meant]


def _peaks(points: Floats, counts: Floats) -> Floats:
    """Where colours crowd, from the densest down, until every one is within reach of a peak."""
    boxes = np.floor(points * (2.5 / _REACH) + 128).astype(np.uint8)
    keys, inverse = distinct(to_codes(boxes))
    points, counts = group_means(points, counts, inverse, len(keys))
    channels, peaks = np.ascontiguousarray(points.T), []
    while len(counts):
        seed = counts.argmax()
        near = squared_gaps(channels, channels[:, seed]) < (0.7 * _REACH) ** 2
        peaks.append(channels[:, near] @ counts[near] / counts[near].sum())
        left = squared_gaps(channels, peaks[-1]) > _REACH**2
        channels, counts = channels[:, left], counts[left]
    return np.array(peaks)
