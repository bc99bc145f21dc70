"""A figure on a plain colour, such as a JPEG on white, is treated as one on transparency."""

import numpy as np

from spritewright.arrays import Rgba

_TOLERANCE = 14  # in any channel, which covers JPEG's ringing
_LEAST_SHARE = 0.6  # of the border


def backdrop_color(picture: Rgba) -> Rgba | None:
    """The one opaque colour around most of `picture`, if there is such."""
    border = np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])
    color = np.median(border, 0).astype(np.uint8)
    plain = (_differences(border, color) <= _TOLERANCE).mean() >= _LEAST_SHARE
    return color if plain and color[3] == 255 else None


def cut_out(picture: Rgba) -> Rgba:
    """`picture` without the backdrop that reaches its border. A blank one stays as it is."""
    color = backdrop_color(picture)
    if color is None:
        return picture
    from scipy import ndimage  # slow to import, and sprites seldom need it

    differences = _differences(picture, color)
    areas = ndimage.label(np.pad(differences <= _TOLERANCE, 1, constant_values=True))[0]
    outside = areas[1:-1, 1:-1] == areas[0, 0]
    if outside.all():
        return picture
    figure = picture.copy()
    figure[outside] = 0
    # On the rim, the backdrop is mixed into the figure's colour; take it out again.
    rim = ndimage.binary_dilation(outside) & ~outside
    cover = (differences[rim] / ndimage.maximum_filter(differences, 3)[rim])[:, None]
    figure[rim, :3] = ((picture[rim, :3] - (1 - cover) * color[:3]) / cover).clip(0, 255)
    figure[rim, 3:] = picture[rim, 3:] * cover
    return figure


def _differences(pixels: Rgba, color: Rgba) -> Rgba:
    planes = (
        np.maximum(pixels[..., n], color[n]) - np.minimum(pixels[..., n], color[n])
        for n in range(4)
    )
    return np.asarray(np.maximum.reduce(list(planes)))
