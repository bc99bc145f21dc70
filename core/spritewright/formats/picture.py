"""Makes a Pillow image of finished pixels: indexed where that fits, in the palette's order."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from spritewright.arrays import Colors, Rgba
from spritewright.color.codes import RGB, Codes, distinct, to_codes, visible

_BAND_PIXELS = 2**16
_GOLDEN = 0x9E3779B5
"""Near 2**32 over the golden ratio. Its powers run through a quarter of all 32-bit numbers."""

Entries = NDArray[np.uint32]
"""(count,): RGBA colours, each packed into one little-endian word."""


def to_image(pixels: Rgba, palette: Colors | None = None) -> Image.Image:
    """Mode P if 256 entries hold every colour, with its alpha; otherwise RGBA.

    Index i is `palette[i]`, used or not. Transparency, then any other colours, come after; where
    there is no room, they take entries that the picture does not use.
    """
    entries = color_table(colors_in(pixels), palette)
    return Image.fromarray(pixels) if entries is None else to_indexed(pixels, entries)


def colors_in(pixels: Rgba) -> Entries | None:
    """The distinct colours, all clear ones as 0; None if there are more than 256."""
    counted = Image.fromarray(pixels).getcolors(256)
    if counted is None and not pixels[..., 3].all():
        counted = Image.fromarray(pixels * (pixels[..., 3:] > 0)).getcolors(256)
    if counted is None:
        return None
    return distinct(visible(np.array([color for _, color in counted], np.uint8)))[0]


def colors_in_all(images: Iterable[Image.Image]) -> Entries | None:
    """As `colors_in`, for the frames of an animation."""
    used = np.empty(0, np.uint32)
    for image in images:
        own = colors_in(np.asarray(image.convert("RGBA")))
        if own is None or len(used := np.union1d(used, own)) > 256:
            return None
    return used


def color_table(used: Entries | None, palette: Colors | None) -> Entries | None:
    """The entries of an indexed image with the colours `used`, or None if they do not fit."""
    if used is None or len(used) > 256:
        return None
    if palette is None:
        return used
    ordered = to_codes(palette) | ~RGB
    others = used[~(used[:, None] == ordered[:256]).any(axis=1)]
    table = np.concatenate([ordered, others])[:256]
    homeless = others[max(0, 256 - len(ordered)) :]
    if len(homeless):
        spare = _spare_entries(table, used)[: len(homeless)]
        # A clear entry keeps its colour, so that the file still lists the whole palette.
        table[spare] = np.where(homeless == 0, table[spare] & RGB, homeless)
    return table


def _spare_entries(table: Entries, used: Entries) -> NDArray[np.intp]:
    """From the last to the first. Repeats come before the rest, as no picture ever uses them."""
    is_repeat = np.ones(len(table), bool)
    is_repeat[np.unique(table, return_index=True)[1]] = False
    is_unused = ~is_repeat & ~np.isin(table, used)
    return np.concatenate([np.flatnonzero(is_unused), np.flatnonzero(is_repeat)])[::-1]


def shown_by(entries: Entries) -> Entries:
    """`entries` as `colors_in` names them: a clear one is 0."""
    return entries * (entries > RGB)


def to_indexed(pixels: Rgba, entries: Entries) -> Image.Image:
    """Every colour of `pixels` must be among `entries`."""
    index_of, indices = _finder(shown_by(entries)), np.empty(pixels.shape[:2], np.uint8)
    rows = max(1, _BAND_PIXELS // pixels.shape[1])
    for top in range(0, len(pixels), rows):
        indices[top : top + rows] = index_of(visible(pixels[top : top + rows]))
    image = Image.fromarray(indices)
    table = entries.astype("<u4").view(np.uint8).reshape(-1, 4)
    image.putpalette(table[:, :3].tobytes())
    see_through = np.flatnonzero(entries < ~RGB)
    if len(see_through) == 1 and entries[see_through[0]] <= RGB:
        image.info["transparency"] = int(see_through[0])  # The one form that GIF has too.
    elif len(see_through):
        image.info["transparency"] = table[:, 3].tobytes()
    return image


def _finder(entries: Entries) -> Callable[[Codes], NDArray[np.uint8]]:
    """Gives the first place of each code among `entries`, by a hash under which none collide.

    Even for 256 random colours, six multipliers in ten make such a hash.
    """
    known, places = np.unique(entries, return_index=True)
    multiplier = _GOLDEN
    while len(set(_slots(known, multiplier).tolist())) < len(known):
        multiplier = multiplier * _GOLDEN % 2**32
    table = np.zeros(2**16, np.uint8)
    table[_slots(known, multiplier)] = places
    return lambda codes: table.take(_slots(codes, multiplier))


def _slots(codes: Codes, multiplier: int) -> Codes:
    return codes * np.uint32(multiplier) >> np.uint32(16)
