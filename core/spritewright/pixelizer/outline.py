"""Draws a closed line, one cell thick, around the silhouette."""

from functools import reduce

import numpy as np

from spritewright.arrays import Colors, Mask, Rgba
from spritewright.color.codes import (
    RGB,
    Codes,
    distinct,
    luma,
    packed,
    to_codes,
    to_colors,
    unpacked,
)
from spritewright.color.distances import distance
from spritewright.color.oklab import from_oklab, to_oklab
from spritewright.grid.neighbours import Wraps, padded
from spritewright.options.kinds import parse_rgb
from spritewright.options.pixelize import Outline, PixelizeOptions
from spritewright.palette.mapping import Palette

_BODY = np.uint32(128 << 24)
"""Codes from here up are at least half opaque. Fainter cells, like shadows, get no outline."""
_VISIBLY_DARKER = 0.06


def has_silhouette(pixels: Rgba) -> bool:
    """Whether any pixel lies outside the body. The faint seams of a drawn SVG do not."""
    return bool(packed(pixels).min() < _BODY)


def draw_outline(
    pixels: Rgba, side: Outline, color: Colors | None, palette: Palette | None, wraps: Wraps
) -> Rgba:
    """For an outer line, `pixels` has its clear margin already. `color` is one colour, or None."""
    line, neighbours = _trace(pixels, side, wraps)
    known, inverse = distinct(neighbours if color is None else to_codes(color).repeat(line.sum()))
    if color is None:
        known = to_codes(_shades_in(palette, to_colors(known)))
    elif palette is not None:
        known = to_codes(palette.colors)[Palette(palette.colors, palette.space).choose(known)]
    codes = packed(pixels).copy()
    codes[line] = known[inverse] | ~RGB
    return unpacked(codes)


def _trace(pixels: Rgba, side: Outline, wraps: Wraps) -> tuple[Mask, Codes]:
    """The outline's cells, and the colour of the body at or beside each."""
    codes = packed(pixels)
    body = codes >= _BODY
    if side == "inner":
        line = body & ~reduce(np.logical_and, (near >= _BODY for near in _sides(codes, wraps)))
        return line, codes[line] & RGB
    sides = _sides(codes, wraps)
    line = ~body & reduce(np.logical_or, (near >= _BODY for near in sides))
    # The darkest neighbour, not the first, so that a symmetric sprite stays symmetric.
    beside = np.stack([near[line] for near in sides])
    ranked = np.where(beside >= _BODY, luma(beside) << 24 | beside & RGB, ~np.uint32(0))
    return line, ranked.min(axis=0) & RGB


def line_color(options: PixelizeOptions) -> Colors | None:
    """`options.outline_color` as a list of one colour."""
    color = options.outline_color
    return None if color is None else np.array([parse_rgb(color)], np.uint8)


def rim_shades(pixels: Rgba, wraps: Wraps) -> Colors:
    """The shades that an outline of `pixels` would like, one for each of its cells."""
    return _shades(to_colors(_trace(pixels, "inner", wraps)[1]))


def _shades(colors: Colors) -> Colors:
    """Darker colours of the same hues."""
    black = to_oklab(np.zeros((1, 3), np.uint8))
    return from_oklab(black + (to_oklab(colors) - black) * np.array([0.4, 0.5, 0.5], np.float32))


def _shades_in(palette: Palette | None, colors: Colors) -> Colors:
    wanted = _shades(colors)
    if palette is None:
        return wanted
    costs = distance(palette.space(wanted)[:, None], palette.space(palette.colors))
    lightness = to_oklab(palette.colors)[:, 0]
    too_light = (lightness - to_oklab(colors)[:, :1] + _VISIBLY_DARKER).clip(min=0)
    chosen: Colors = palette.colors[(costs + 100 * too_light).argmin(axis=1)]
    return chosen


def _sides(codes: Codes, wraps: Wraps) -> list[Codes]:
    """The four neighbours of each cell. Beyond an edge that does not wrap, all is clear."""
    around = padded(codes, 1, wraps)
    if not wraps[0]:
        around[[0, -1]] = 0
    if not wraps[1]:
        around[:, [0, -1]] = 0
    return [around[:-2, 1:-1], around[2:, 1:-1], around[1:-1, :-2], around[1:-1, 2:]]
