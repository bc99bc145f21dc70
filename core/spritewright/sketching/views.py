"""A coloured figure, made ready for sketches to be matched against."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from PIL import Image
from scipy import ndimage

from spritewright.arrays import Floats, Rgba
from spritewright.color.alpha import premultiplied
from spritewright.color.codes import packed, unpacked
from spritewright.color.distances import distance
from spritewright.grid.neighbours import difference, padded, windows
from spritewright.models.runtime import Model
from spritewright.sketching.areas import Areas
from spritewright.sketching.likeness import tones
from spritewright.sketching.lines import trace

_DENSITY = 0.9
_SMALLEST, _LARGEST = 90, 240  # pixels: the sizes of figure that the matcher was trained on
_FINER, _EDGE = 3, 64
_MOST_COLORS = 64
_SAME, _SWATCH = 3, 8  # CIE76 steps within which a colour gives way to a commoner one, or a swatch


@dataclass(frozen=True, eq=False)
class View:
    areas: Areas
    colors: Rgba  # (areas, 4)
    pixels: Rgba  # the colours run on under the lines
    palette: Rgba  # (count, 4)

    @classmethod
    def of(cls, figure: Rgba, swatches: Rgba, mdsg: Model, finer: float = 1) -> Self:
        pixels, smooth = _sized(figure, finer)
        solid = pixels[..., 3] >= min(128, pixels[..., 3].max())
        areas = Areas.of(trace(premultiplied(smooth), _DENSITY, mdsg), solid)
        pixels = unpacked(packed(pixels) | np.uint32(255 << 24))
        colors = areas.colors_in(pixels * solid[..., None])
        if not colors.any():  # It is all line.
            colors[:] = pixels[solid][0]
        # Beside a line, a pixel is partly of the line's colour, and would be copied as its ghost.
        inner = solid & ~ndimage.maximum_filter(areas.lines, 3)
        paper = inner if inner.any() else solid
        _, nearest = ndimage.distance_transform_edt(~paper, return_indices=True)
        pixels = unpacked(packed(pixels)[tuple(nearest)])
        palette = _palette(pixels[paper])
        colors = _snapped(_snapped(colors, palette, _SAME), swatches, _SWATCH)
        return cls(areas, colors, pixels, _snapped(palette, swatches, _SWATCH))

    def mirrored(self) -> "View":
        areas = Areas(
            self.areas.regions[:, ::-1], self.areas.lines[:, ::-1], self.areas.plan.mirrored()
        )
        return View(areas, self.colors, np.ascontiguousarray(self.pixels[:, ::-1]), self.palette)

    def sampled(self, places: Any, is_enlarged: bool) -> Any:
        """The codes at `places`, each x + iy. Whole pixels would show as steps when enlarged."""
        if is_enlarged:
            return at(self._finer, (places + 0.5 + 0.5j) * _FINER - (0.5 + 0.5j))
        return at(packed(self.pixels), places)

    @cached_property
    def _finer(self) -> Any:
        picture = Image.fromarray(self.pixels)
        size = picture.width * _FINER, picture.height * _FINER
        smooth = packed(np.asarray(picture.resize(size, Image.Resampling.BILINEAR)))
        # Across an edge, a blend of two colours could pass for a shade of one.
        around = padded(self.pixels, 1, (False, False))
        steps = difference(windows(around, 3, np.maximum), windows(around, 3, np.minimum))
        is_edge, own = (
            each.repeat(_FINER, 0).repeat(_FINER, 1)
            for each in (steps > _EDGE, packed(self.pixels))
        )
        return np.where(is_edge, own, smooth)

    @cached_property
    def tones(self) -> Floats:
        return tones(self.colors)


def at(values: Any, places: Any) -> Any:
    rows = np.rint(places.imag).astype(np.intp).clip(0, len(values) - 1)
    return values[rows, np.rint(places.real).astype(np.intp).clip(0, values.shape[1] - 1)]


def _sized(figure: Rgba, finer: float) -> tuple[Rgba, Rgba]:
    """At a size that suits the networks: in its own colours, and smoothly for tracing."""
    left, top, right, bottom = Image.fromarray(figure).getbbox() or (0, 0, 1, 1)
    longest = max(right - left, bottom - top)
    margin = longest // 8 + 2
    pixels = figure[
        max(0, top - margin) : bottom + margin, max(0, left - margin) : right + margin
    ].copy()
    pixels[..., 3] = pixels[..., 3].astype(np.uint16) * 255 // max(1, pixels[..., 3].max())
    zoom = finer * min(max(longest, _SMALLEST), _LARGEST) / longest
    size = max(1, round(pixels.shape[1] * zoom)), max(1, round(len(pixels) * zoom))
    methods = Image.Resampling.BOX, Image.Resampling.BICUBIC
    own, smooth = (np.asarray(Image.fromarray(pixels).resize(size, each)) for each in methods)
    return own, smooth


def _palette(pixels: Rgba) -> Rgba:
    """Of `pixels`' own colours, the commonest, and then each time the one most wanted."""
    codes, counts = np.unique(packed(pixels[:: len(pixels) // 3000 + 1]), return_counts=True)
    points, chosen = tones(unpacked(codes)), [int(counts.argmax())]
    gaps = distance(points, points[chosen[0]])
    while (
        len(chosen) < _MOST_COLORS and (want := counts * gaps.clip(max=12) * (gaps > _SAME)).any()
    ):
        chosen.append(int(want.argmax()))
        gaps = np.minimum(gaps, distance(points, points[chosen[-1]]))
    return unpacked(codes[chosen])


def _snapped(colors: Rgba, palette: Rgba, reach: float) -> Rgba:
    if not len(palette):
        return colors
    gaps = distance(tones(colors)[:, None], tones(palette))
    return np.where(gaps.min(1, keepdims=True) <= reach, palette[gaps.argmin(1)], colors)
