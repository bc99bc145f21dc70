"""Finds the few own colours of each material. A plain one has one, and a textured one several."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Colors, Floats
from spritewright.color.codes import to_codes, to_colors
from spritewright.color.distances import distance, nearest
from spritewright.color.oklab import from_oklab, to_oklab
from spritewright.options.kinds import Rgb, parse_rgb
from spritewright.palette.clusters import group_means
from spritewright.passes.clustering import TOLERANCE, main_colors, points_of
from spritewright.passes.look import Pin
from spritewright.passes.surface import Surface

Keys = NDArray[np.uint64]
"""A material's id, above a bit for being lit, above a colour's code."""

_TWINS = 0.015
_PAINTED_SHADE = 1.4
"""How much a texture's lightness counts as light."""


@dataclass(frozen=True)
class Swatch:
    color: Rgb
    is_lit: bool
    pin: Pin | None = None


@dataclass(eq=False)
class ColorCensus:
    """How much each material shows of each colour, in all the frames added."""

    keys: Keys = field(default_factory=lambda: np.empty(0, np.uint64))
    weights: NDArray[np.float64] = field(default_factory=lambda: np.empty(0))
    names: dict[int, str] = field(default_factory=dict)
    _waiting: list[tuple[Keys, Floats]] = field(default_factory=list)

    def add(self, surface: Surface) -> None:
        # A cell on a border between two colours may hold a blend of them.
        self._waiting.append((keys_of(surface), surface.purity[surface.alpha > 0] ** 3))
        self.names |= {number: name for name, number in surface.material_ids.items()}
        if sum(len(keys) for keys, _ in self._waiting) > 2**20:
            self.settle()

    def settle(self) -> None:
        keys, weights = map(np.concatenate, zip((self.keys, self.weights), *self._waiting))  # noqa: B905
        self.keys, inverse = np.unique(keys, return_inverse=True)
        self.weights = np.bincount(inverse, weights, len(self.keys)).astype(np.float64)
        self._waiting = []


class Swatches:
    """The swatches of a census, and the one that each of its colours belongs to."""

    def __init__(self, census: ColorCensus, pins: Sequence[Pin]) -> None:
        census.settle()
        self.all: list[Swatch] = []
        self._keys, self._chosen = census.keys, np.zeros(len(census.keys), np.intp)
        groups = census.keys >> np.uint64(24)
        for group in np.unique(groups):
            members, name = groups == group, census.names.get(int(group) >> 1, "")
            colors, weights = to_colors(_codes(census.keys[members])), census.weights[members]
            found, chosen = _of_material(colors, weights, bool(group & 1), name, pins)
            self._chosen[members] = np.array([self._index(each) for each in found])[chosen]
        own = np.array([swatch.color for swatch in self.all], np.uint8).reshape(-1, 3)
        ratios = to_oklab(to_colors(_codes(self._keys)))[:, 0] / to_oklab(own)[self._chosen, 0]
        tones = ratios ** np.where(ratios < 1, _PAINTED_SHADE, 1)
        is_whole = np.array([bool(each.pin and each.pin.material) for each in self.all], bool)
        self._tones = np.where(is_whole[self._chosen], 1, tones).astype(np.float32)

    def sort(self, surface: Surface) -> tuple[NDArray[np.intp], Surface]:
        """Each cell's index in `all`. Where its texture is darker than that, so is its light."""
        shown, found = surface.alpha > 0, np.searchsorted(self._keys[:-1], keys_of(surface))
        indices, light = np.zeros(shown.shape, np.intp), surface.light.copy()
        indices[shown] = self._chosen[found]
        light[shown] *= self._tones[found]
        return indices, replace(surface, light=light)

    def _index(self, swatch: Swatch) -> int:
        """Materials of one colour share a swatch."""
        if self.all:
            lab = to_oklab(np.array([swatch.color, *(each.color for each in self.all)], np.uint8))
            for index in np.flatnonzero(distance(lab[1:], lab[0]) < _TWINS):
                if (self.all[index].is_lit, self.all[index].pin) == (swatch.is_lit, swatch.pin):
                    return int(index)
        self.all.append(swatch)
        return len(self.all) - 1


def keys_of(surface: Surface) -> Keys:
    shown = surface.alpha > 0
    groups = surface.materials[shown].astype(np.uint64) << np.uint64(1) | surface.is_lit[shown]
    keys: Keys = groups << np.uint64(24) | to_codes(surface.color[:, shown].T)
    return keys


def _codes(keys: Keys) -> NDArray[np.uint32]:
    return (keys & np.uint64(0xFFFFFF)).astype(np.uint32)


def _of_material(
    colors: Colors, weights: NDArray[np.float64], is_lit: bool, name: str, pins: Sequence[Pin]
) -> tuple[list[Swatch], NDArray[np.intp]]:
    """Its swatches, and the index of each colour's."""
    if own := next((pin for pin in pins if name and pin.material == name), None):
        return [Swatch(own.color, is_lit, own)], np.zeros(len(colors), np.intp)
    points, weights = points_of(colors, is_lit), weights + 1e-6
    centres = main_colors(points, weights.astype(np.float32), is_lit)
    _, chosen = np.unique(nearest(points, centres), return_inverse=True)
    means = from_oklab(group_means(to_oklab(colors), weights, chosen, chosen.max() + 1)[0])
    for index in range(len(means)):  # A flat colour stays exactly itself.
        if (among := weights * (chosen == index)).max() > 0.2 * among.sum():
            means[index] = colors[among.argmax()]
    loose = [pin for pin in pins if not pin.material]
    found = [
        Swatch(parse_rgb(mean.tolist()), is_lit, _pin_for(mean, is_lit, loose)) for mean in means
    ]
    return found, chosen


def _pin_for(color: Colors, is_lit: bool, pins: Sequence[Pin]) -> Pin | None:
    if not pins:
        return None
    points = points_of(np.array([color, *(pin.color for pin in pins)], np.uint8), is_lit)
    gaps = distance(points[1:], points[0])
    return pins[int(gaps.argmin())] if gaps.min() < 0.6 * TOLERANCE else None
