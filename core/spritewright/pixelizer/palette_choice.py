"""Decides which kind of palette the options call for, and makes it."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from spritewright.arrays import Colors, Rgba
from spritewright.color.codes import RGB, Tally, packed, to_codes, unpacked
from spritewright.grid.neighbours import Wraps
from spritewright.options import PixelizeOptions
from spritewright.options.kinds import MAX_COLORS, Rgb, parse_rgb
from spritewright.palette.auto import banded_colors, color_count
from spritewright.palette.census import Census, take_census
from spritewright.palette.costs import space_for
from spritewright.palette.fit import by_lightness, fit_colors
from spritewright.palette.flashes import fit_with_flashes
from spritewright.palette.inks import find_inks
from spritewright.palette.mapping import Palette
from spritewright.palette.match import match_palette
from spritewright.palette.subset import best_colors
from spritewright.pixelizer.alpha import settle_alpha
from spritewright.pixelizer.cells import Cells
from spritewright.pixelizer.outline import line_color, rim_shades
from spritewright.pixelizer.stacks import STACKED_CELLS, in_groups

_MOST_SHADES, _MANY_FRAMES = 16, 16
_KEPT_CELLS = 2**25
"""So many tell which regions are neighbours. To keep more, memory would grow with a video."""


def choose_palette(
    frames: Iterable[Cells], options: PixelizeOptions, given: Colors | None
) -> Palette | None:
    """One palette for all `frames`: `given` if there is one, and None to keep every colour."""
    if options.colors == "all":
        return None
    census, shades, has_clear, largest, count = Census(), Tally(), False, 0, 0
    kept: list[tuple[Rgba, Wraps]] = []
    room, is_choosing = _KEPT_CELLS, given is None or isinstance(options.colors, int)
    needs_shades = is_choosing and options.outline != "none" and options.outline_color is None
    for stack in in_groups(frames, _kind, lambda cells: STACKED_CELLS // cells.peak_alpha.size):
        first, settled = stack[0], [settle_alpha(cells, options.alpha) for cells in stack]
        drawn = _interleaved([cells.drawn for cells in stack])
        means = _interleaved([cells.means for cells in stack])
        census += Census(even=Tally.joined(cells.even for cells in stack), copied=first.copied)
        census += take_census(_interleaved(settled), drawn, means, first.wraps)
        largest, count = max(largest, first.peak_alpha.size), count + len(stack)
        for pixels in settled:
            has_clear = has_clear or packed(pixels).min() <= RGB
            if given is not None and room > 0:
                kept.append((pixels, first.wraps))
                room -= pixels[..., 0].size
            if needs_shades:
                shades += Tally.of(to_codes(rim_shades(pixels, first.wraps)))
    pinned = pinned_colors(options.keep_colors)
    banded = partial(banded_colors, census, is_shared=count > 1, pinned=pinned)
    if given is not None:
        own = banded(color_count(largest)) if options.simplify and not census.copied else None
        return replace(_matched(given, census, kept, shades, options), few_inks=own)
    if isinstance(options.colors, int):
        exactly = partial(fit_colors, census, may_drop_flats=True, pinned=pinned)
        if count >= _MANY_FRAMES:
            exactly = partial(fit_with_flashes, census, pinned=pinned)
        return Palette(_with_outline(exactly, options.colors, shades, options))
    if census.copied:
        # An indexed file needs one of its 256 entries for transparency.
        clear = has_clear or options.size is not None or options.outline == "outer"
        limit = MAX_COLORS - (clear and not census.is_pixel_art(MAX_COLORS))
        every = partial(fit_colors, census, may_drop_flats=False, pinned=pinned)
        return Palette(_with_outline(every, limit, shades, options))
    return Palette(_with_outline(banded, color_count(largest), shades, options), in_bands=True)


def _kind(cells: Cells) -> Hashable:
    return cells.drawn.shape, cells.copied, cells.wraps


def _interleaved(frames: list[Rgba]) -> Rgba:
    """(height, width, frames, 4), or the only one as it is."""
    return frames[0] if len(frames) == 1 else unpacked(np.dstack([*map(packed, frames)]))


def pinned_colors(listed: Iterable[Rgb | str] | None) -> Colors:
    """The colours of a `keep_colors` option."""
    return np.array([parse_rgb(color) for color in listed or ()], np.uint8).reshape(-1, 3)


def _matched(
    given: Colors,
    census: Census,
    frames: list[tuple[Rgba, Wraps]],
    shades: Tally,
    options: PixelizeOptions,
) -> Palette:
    pinned = pinned_colors(options.keep_colors)
    lacking = (to_codes(pinned)[:, None] != to_codes(given)).all(axis=1)
    colors = np.r_[given, pinned[lacking]]  # At the end, so that no other index moves.
    limit = options.colors if isinstance(options.colors, int) else None
    if not len(census.every):  # A picture that is all clear still needs a palette to be saved with.
        return Palette(pinned if limit and len(pinned) else colors[:limit])
    inks = find_inks(census, frames, colors)
    if limit is not None:
        line = line_color(options) if options.outline != "none" else None
        if line is not None and len(pinned) < limit:
            nearest = Palette(colors, space_for(colors)).choose(to_codes(line))
            pinned = np.r_[pinned, colors[nearest]]
        colors = best_colors(colors, inks, limit, pinned, shades.most(_MOST_SHADES))
    return match_palette(colors, inks)


def _with_outline(
    fit: Callable[[int], Colors], limit: int, shades: Tally, options: PixelizeOptions
) -> Colors:
    """The outline's colours count toward the `limit` that `fit` is given, after those pinned."""
    pinned = len(options.keep_colors or ())
    if limit <= pinned:
        return fit(pinned)
    line = line_color(options) if options.outline != "none" else None
    if line is not None:
        own = fit(limit)
        if len(own) == limit and to_codes(line)[0] not in to_codes(own):
            own = fit(limit - 1) if limit > 1 else line
        return by_lightness(np.r_[own, line])
    reserved = min(max(1, limit // 8), _MOST_SHADES, len(shades), limit - max(1, pinned))
    colors = fit(limit - reserved)
    if reserved:
        room = min(max(limit - len(colors), reserved), _MOST_SHADES)
        dark = fit_colors(Census(details=shades, copied=False), room, may_drop_flats=True)
        colors = by_lightness(np.r_[colors, dark])
    # A picture that is all clear still needs a palette to be saved with.
    return colors if len(colors) else np.zeros((1, 3), np.uint8)
