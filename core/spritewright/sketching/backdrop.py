"""A figure on a plain colour, such as a JPEG on white, is treated as one on transparency."""

import numpy as np

from spritewright.arrays import Rgba
from spritewright.grid.neighbours import border_of, difference

_TOLERANCE = 14  # in any channel, which covers JPEG's ringing
_LEAST_SHARE = 0.6  # of the border


def backdrop_color(picture: Rgba) -> Rgba | None:
    """The one opaque colour around most of `picture`, if there is such.

    Nobody asked for it to be cleared, so this is stricter than `background` auto.
    """
    border = border_of(picture)
    color = np.median(border, 0).astype(np.uint8)
    plain = (difference(border, color) <= _TOLERANCE).mean() >= _LEAST_SHARE
    return color if plain and color[3] == 255 else None


def cut_out(picture: Rgba) -> Rgba:
    """`picture` without that backdrop. A blank one stays as it is."""
    color = backdrop_color(picture)
    if color is None:
        return picture
    from spritewright.background import clear_background  # slow, and sprites seldom need it

    figure = clear_background(picture, "#" + color[:3].tobytes().hex())
    return figure if figure[..., 3].any() else picture
