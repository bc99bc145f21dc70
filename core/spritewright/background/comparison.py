"""Compares each pixel of a picture with its backdrop."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Mask, Rgba
from spritewright.background.backdrop import Backdrop
from spritewright.background.checkerboard import out_of_turn
from spritewright.background.surface import stretched
from spritewright.grid.neighbours import NO_WRAP, border_of, padded, windows

_NOISY = 8  # From this tolerance up, a pale edge shows only in the mean of several pixels.
_INSET = 4
_MIXED = 5  # levels from both of a checkerboard's colours
_UNLIKE = 64  # the distance given to a part of the figure that has one of those colours


@dataclass(frozen=True, eq=False)
class Comparison:
    backdrop: Backdrop
    behind: Rgba
    """The backdrop's colour at each pixel."""
    distance: NDArray[np.uint8]
    """From that, in the channel that differs most. 0 where the picture is clear already."""
    smoothed: NDArray[np.uint8]
    """The same with noise averaged away, so that the tighter `tolerance` applies."""
    tolerance: int
    alike: Mask
    is_second: Mask | None
    """On a checkerboard, the pixels that are nearer to its second colour."""


def compare(picture: Rgba, backdrop: Backdrop, soft_edges: bool) -> Comparison:
    behind = stretched(backdrop.surface, *picture.shape[:2])
    other = behind if backdrop.second is None else backdrop.second
    # Between two squares, blur makes every mix of their colours.
    low, high = np.minimum(behind, other), np.maximum(behind, other)
    tolerance, is_visible = backdrop.tolerance, picture[..., 3] > 0
    planes = [np.ascontiguousarray(picture[..., n]) for n in range(3)]
    distance = smoothed = _beyond(planes, low, high) * is_visible
    if soft_edges and tolerance >= _NOISY:
        planes = [_mean_of_nine(plane) for plane in planes]
        smoothed = _beyond(planes, low, high) * is_visible
        # A thin line must not be averaged away with the noise.
        np.maximum(smoothed, distance - np.minimum(distance, tolerance), out=smoothed)
        tolerance = _left_after_smoothing(smoothed, tolerance)
    alike, is_second = smoothed <= tolerance, None
    if backdrop.second is not None:
        first, second = (_beyond(planes, color, color) for color in (behind, other))
        is_second, is_between = second < first, np.minimum(first, second) > tolerance + _MIXED
        is_own = out_of_turn(is_second, alike, alike & is_between) & alike & is_visible
        alike &= ~is_own
        distance[is_own] = smoothed[is_own] = _UNLIKE
        behind = low // 2 + high // 2
    behind = np.broadcast_to(behind, picture.shape)
    return Comparison(backdrop, behind, distance, smoothed, tolerance, alike, is_second)


def _left_after_smoothing(smoothed: NDArray[np.uint8], tolerance: int) -> int:
    """Measured just within the border, since coarse noise shrinks less than fine noise."""
    inset = min(_INSET, (min(smoothed.shape) - 1) // 2)
    around = border_of(smoothed[inset : -inset or None, inset : -inset or None])
    plain = around[around <= tolerance]
    return min(tolerance, 3 + round(1.6 * np.quantile(plain, 0.8))) if len(plain) else tolerance


def _beyond(planes: list[NDArray[np.uint8]], low: Rgba, high: Rgba) -> NDArray[np.uint8]:
    """How far each pixel lies outside the colours from `low` to `high`."""
    furthest = np.zeros_like(planes[0])
    for n, plane in enumerate(planes):
        nearest = np.minimum(np.maximum(plane, low[..., n].copy()), high[..., n].copy())
        np.maximum(furthest, np.maximum(plane, nearest) - np.minimum(plane, nearest), out=furthest)
    return furthest


def _mean_of_nine(plane: NDArray[np.uint8]) -> NDArray[np.uint8]:
    sums = windows(padded(plane, 1, NO_WRAP).astype(np.uint16), 3, np.add)
    return ((sums + 4) // 9).astype(np.uint8)
