"""Decides which pixels show the backdrop."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from spritewright.arrays import Mask
from spritewright.background.comparison import Comparison
from spritewright.grid.neighbours import NO_WRAP, border_of, grown, padded, windows

_BLOCK = 8  # JPEG's
_RINGING = 0.16  # of the strongest contrast nearby
_KEY_RINGING = 0.3  # Colour is stored more coarsely than light.
_HALO = 0.4
_PIXELS_A_SEAL = 400
_SPECKS_A_PIXEL = 0.01  # of the silhouette
_FAINT = 40
_LEAST_CHECKERED = 0.001  # of the picture: a smaller area shows both colours by chance


def backdrop_region(seen: Comparison, soft_edges: bool) -> tuple[Mask, bool]:
    """What reaches the border, and the gaps that a figure encloses where they can be told.

    Also whether compression rings around the figure, which shows as many specks.
    """
    if not soft_edges:
        return _chosen(seen, seen.alike), False
    seal = 0
    if seen.backdrop.is_paper_or_ink or seen.is_second is not None:
        # A thin outline has weak spots, through which the backdrop must not pour into the figure.
        seal = min(3, round(min(seen.alike.shape) / _PIXELS_A_SEAL))
    region = _spread(_chosen(seen, ~grown(~seen.alike, seal, NO_WRAP)), seen.alike, 4 * seal)
    specks, count = _specks(seen, region)
    region |= specks
    rings = count > _SPECKS_A_PIXEL * int(np.count_nonzero(region[1:] != region[:-1]))
    is_smoothed = seen.smoothed is not seen.distance
    if rings:
        share = _KEY_RINGING if seen.backdrop.is_key else _RINGING
        loose = _nearby_contrast(seen, share / 2 if is_smoothed else share)
        allowed = seen.alike | (seen.smoothed <= loose)
        if not seen.backdrop.is_paper_or_ink and seen.is_second is None:
            region |= _small_gaps(seen, allowed & ~region, loose)
        region = _spread(region, allowed, 2 * _BLOCK)
        region |= _specks(seen, region)[0]
    if is_smoothed:  # Smoothing made the figure a pixel wider.
        region = _spread(region, seen.distance <= seen.backdrop.tolerance, 1)
    return region, rings


def with_halo(region: Mask, seen: Comparison, blur: int) -> Mask:
    """`region`, with the faint outer part of an edge `blur` times as wide as a sharp one."""
    region = _spread(region, seen.distance <= _nearby_contrast(seen, _HALO), 4 * blur)
    return region | _specks(seen, region, blur)[0]


def _chosen(seen: Comparison, alike: Mask) -> Mask:
    areas, count = ndimage.label(alike)
    is_outside = np.zeros(count + 1, bool)
    is_outside[border_of(areas)] = True
    is_outside[0] = False
    region: Mask = is_outside.take(areas)
    if seen.is_second is None and seen.backdrop.is_paper_or_ink:
        return region
    places = np.flatnonzero(alike & ~region)
    numbers = areas.take(places)
    if seen.is_second is not None:
        is_gap = np.abs(_means(seen.is_second.take(places), numbers) - 0.5) < 0.35
        is_gap &= np.bincount(numbers)[numbers] >= alike.size * _LEAST_CHECKERED
    elif seen.backdrop.is_key:
        return alike
    else:
        # Shading that only passes through the backdrop's colour is seldom right on it.
        is_gap = _means(seen.smoothed.take(places) <= seen.tolerance * 0.7, numbers) >= 0.6
    region.put(places, is_gap)
    return region


def _small_gaps(seen: Comparison, allowed: Mask, loose: NDArray[np.uint8]) -> Mask:
    """Those that compression has left no true pixel of."""
    places = np.flatnonzero(allowed)
    numbers = ndimage.label(allowed)[0].take(places)
    gaps = np.zeros_like(allowed)
    gaps.put(places, _means(seen.distance.take(places) <= loose.take(places) * 0.5, numbers) > 0.3)
    return gaps


def _means(values: Mask, numbers: NDArray[np.int32]) -> NDArray[np.float64]:
    """For each value, the mean of all that have its number."""
    return np.asarray((np.bincount(numbers, values) / np.bincount(numbers).clip(1))[numbers])


def _nearby_contrast(seen: Comparison, share: float) -> NDArray[np.uint8]:
    """For each pixel, a `share` of it: a looser tolerance, as ringing grows with contrast."""
    height, width = seen.distance.shape
    whole = np.pad(seen.distance, ((0, -height % _BLOCK), (0, -width % _BLOCK)))
    rows = whole.reshape(-1, _BLOCK, whole.shape[1]).max(1)
    strongest = np.maximum.reduce([rows[:, n::_BLOCK] for n in range(_BLOCK)])
    ringing = windows(padded(strongest, 1, NO_WRAP), 3, np.maximum) * share
    loose = np.maximum(ringing, seen.tolerance).astype(np.uint8)
    return np.asarray(loose.repeat(_BLOCK, 1).repeat(_BLOCK, 0)[:height, :width])


def _spread(region: Mask, allowed: Mask, steps: int) -> Mask:
    """`region`, grown sideways and up and down, but only over what is `allowed`."""
    for _ in range(steps):
        wider = region.copy()
        wider[1:] |= region[:-1]
        wider[:-1] |= region[1:]
        wider[:, 1:] |= region[:, :-1]
        wider[:, :-1] |= region[:, 1:]
        region = region | wider & allowed
    return region


def _specks(seen: Comparison, region: Mask, blur: int = 1) -> tuple[Mask, int]:
    """What noise leaves in `region`, and how many: islands that are both small and faint."""
    islands, count = ndimage.label(~region, np.ones((3, 3)))
    places = np.flatnonzero(~region)
    numbers = islands.take(places)
    is_speck = np.bincount(numbers, minlength=count + 1) <= (_BLOCK * blur) ** 2
    is_speck[numbers[seen.distance.take(places) > seen.backdrop.tolerance + _FAINT]] = False
    specks = np.zeros_like(region)
    specks.put(places[is_speck[numbers]], True)
    return specks, int(is_speck[1:].sum())
