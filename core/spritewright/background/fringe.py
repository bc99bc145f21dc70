"""Takes the backdrop's colour out of the figure's rim, where the two were blended."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Floats, Mask, Rgba
from spritewright.background.backdrop import LEAST_CHROMA, Backdrop
from spritewright.background.comparison import Comparison
from spritewright.color.codes import packed, unpacked
from spritewright.grid.neighbours import NO_WRAP, grown

Places = NDArray[np.intp]
"""Pixels, each as row * width + column."""

_LUMA = np.array([0.299, 0.587, 0.114])
_DEPTH = 3  # pixels, over which resampling or JPEG's coarse colour spreads the backdrop
_WIDEST = 32
_CHUNK = 2**11
_SAME = 0.12  # of a pixel's distance from the backdrop


def blur_of(region: Mask, seen: Comparison) -> int:
    """How many times as wide as a sharp one the figure's edge is, as after enlarging it."""
    widths = [np.ones(1)]
    for outside, distance in ((region, seen.distance), (region.T, seen.distance.T)):
        rows, columns = np.nonzero(outside[::4, :-1] & ~outside[::4, 1:])
        inward = (columns[:, None] + np.arange(_WIDEST)).clip(max=outside.shape[1] - 1)
        rays = distance[4 * rows[:, None], inward].astype(np.int16)
        widths.append(rays.max(1) / np.diff(rays).max(1).clip(1))
    return max(1, round(float(np.median(np.concatenate(widths))) / 2.4))


def unblend_rim(figure: Rgba, region: Mask, seen: Comparison, blur: int) -> None:
    """Gives the rim of `figure` the colours and the alpha that it had before it was flattened."""
    source, inner, outer = figure.copy(), ~region, region
    for _ in range(_DEPTH):
        rim = np.flatnonzero(grown(outer, blur, NO_WRAP) & inner)
        inner.put(rim, False)
        outer = np.zeros_like(region)
        for places in _chunks(rim):
            rows, columns = np.divmod(places, region.shape[1])
            behind = seen.behind[rows, columns, :3].astype(np.float32)
            colors, cover = _unblended(source, places, behind, inner, blur)
            figure[rows, columns, :3] = colors
            figure[rows, columns, 3] = (source[rows, columns, 3] * cover).round()
            outer.put(places, cover < 0.5)
        inner &= ~seen.alike  # White within a thin line is no blend of the line.


def _unblended(
    figure: Rgba, places: Places, behind: Floats, inner: Mask, blur: int
) -> tuple[NDArray[np.uint8], Floats]:
    """Each pixel as a mix of the backdrop and the neighbour that explains it best."""
    around = _around(places, inner.shape, 2, blur)
    near, itself = unpacked(packed(figure).take(around)), around.shape[1] // 2
    others = [(near[..., n] - behind[:, n, None]) * (near[..., 3] > 0) for n in range(3)]
    lengths = np.square(others).sum(0) + 1e-3
    dots, own = sum(plane * plane[:, itself, None] for plane in others), lengths[:, itself, None]
    covers = (dots / lengths).clip(0, 1)
    misses = (own - 2 * covers * dots + covers**2 * lengths).clip(0)
    # Of those that explain it, the one furthest from the backdrop is the least blended itself.
    best = (np.sqrt(lengths) - 2 * np.sqrt(misses)).argmax(1)
    # A colour that goes on inward is the figure's, though it may look like a blend.
    goes_on = (own - 2 * dots + lengths <= _SAME**2 * own) & inner.take(around)
    best[goes_on.sum(1) >= 2] = itself
    pixels = np.arange(len(places))
    return near[pixels, best, :3], covers[pixels, best]


def remove_spill(figure: Rgba, region: Mask, backdrop: Backdrop, blur: int) -> None:
    """Leaves the rim no more of the backdrop's hue than the figure has further in."""
    color = backdrop.colors.mean(0)
    if np.ptp(color) < LEAST_CHROMA:
        return
    hue = (color - color.mean()) / np.linalg.norm(color - color.mean())
    change = hue - hue @ _LUMA  # JPEG keeps the light sharp, so that must not change.
    inner = ~grown(region, _DEPTH * blur, NO_WRAP)
    for places in _chunks(np.flatnonzero(~inner & (figure[..., 3] > 0))):
        around = _around(places, region.shape, 1, _DEPTH * blur)
        near, is_inner = unpacked(packed(figure).take(around))[..., :3], inner.take(around)
        tints, itself = near @ hue, around.shape[1] // 2
        spill = (tints[:, itself] - (tints * is_inner).max(1)).clip(0)
        rows, columns = np.divmod(places, region.shape[1])
        figure[rows, columns, :3] = (near[:, itself] - spill[:, None] * change).round().clip(0, 255)


def _around(places: Places, shape: tuple[int, ...], reach: int, step: int = 1) -> Places:
    """(places, neighbours), with each place itself in the middle."""
    rows, columns = np.divmod(places[:, None], shape[1])
    down, across = step * np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1)
    rows, columns = (rows + down).clip(0, shape[0] - 1), (columns + across).clip(0, shape[1] - 1)
    return np.asarray(rows * shape[1] + columns)


def _chunks(places: Places) -> Iterator[Places]:
    return (places[first : first + _CHUNK] for first in range(0, len(places), _CHUNK))


def is_crisp(picture: Rgba, region: Mask) -> bool:
    """Whether the edge was never blended, as in enlarged pixel art: the rim has no own colours."""
    rim = grown(region, 1, NO_WRAP) & ~region
    near = packed(picture).take(_around(np.flatnonzero(rim)[::7], region.shape, 1))
    above, left, _, right, below = (near[:, [1, 3, 4, 5, 7]] == near[:, 4:5]).T
    return int(((above | below) & (left | right)).sum()) >= 0.95 * len(near)
