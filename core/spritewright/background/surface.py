"""Fits a backdrop's colour across the picture, behind the figure too."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from spritewright.arrays import Colors, Floats, Mask, Rgba

_SIDE = 48  # of the surface, and of the grid of samples within the border
_LEAST_FLAT, _LEAST_GRADIENT = 0.55, 0.7  # of the border. A gradient fits any scene in part.
_SLACK = 4  # levels by which a real gradient leaves the polynomial
_STEEPEST = 160  # levels from end to end, beyond which a gradient is no backdrop
_DEGREES = 1, 1, 1, 2, 2, 2, 4, 4, 4, 4, 6, 6, 6
"""Each round reaches further. Low degrees come first, as high ones would follow a figure."""


def flat_surface(color: Floats | Colors) -> Rgba:
    return np.append(color.round(), 255).astype(np.uint8).reshape(1, 1, 4)


def stretched(surface: Rgba, height: int, width: int) -> Rgba:
    """The backdrop at each pixel of a picture. A flat one stays a single pixel."""
    if surface.size == 4:
        return surface
    image = Image.frombytes("RGBX", (_SIDE, _SIDE), surface.tobytes())
    return np.asarray(image.resize((width, height), Image.Resampling.BILINEAR))


def fit_surface(picture: Rgba, color: Floats, tolerance: int) -> tuple[Rgba, int, bool]:
    """Grows a smooth surface from where the border shows `color`.

    Returns it with its tolerance, and whether it explains enough of the border to be a backdrop.
    """
    height, width = picture.shape[:2]
    rows, columns = _samples(height), _samples(width)
    pixels = picture[np.ix_(rows, columns)]
    colors, is_opaque = pixels[..., :3].astype(np.float32), pixels[..., 3] >= 128
    down, across = (2 * rows + 1) / height - 1, (2 * columns + 1) / width - 1
    rim = np.ones(is_opaque.shape, bool)
    rim[1:-1, 1:-1] = False

    def explained(expected: Floats, tolerance: int) -> Mask:
        alike = is_opaque & (np.abs(colors - expected).max(2) <= tolerance)
        return np.asarray(ndimage.binary_propagation(alike & rim, mask=alike))

    flat, shown = explained(color, tolerance), explained(color, tolerance + _SLACK)
    # Beside a flat backdrop, next to nothing is only a little off its colour.
    is_even = np.count_nonzero(shown & ~flat) <= 0.03 * np.count_nonzero(flat)
    if is_even and not _drifts(colors, flat):
        return flat_surface(color), tolerance, _is_enough(flat, rim)
    for degree in _DEGREES:
        terms = _terms(down, across, degree)
        weights = _solved(terms[shown], colors[shown] - color, tolerance)
        shown = explained(terms @ weights + color, tolerance + _SLACK)
    middles = (2 * np.arange(_SIDE) + 1) / _SIDE - 1
    fitted = (_terms(middles, middles, degree) @ weights + color).clip(0, 255).round()
    if not shown.any() or np.ptp(colors[shown], axis=0).max() > _STEEPEST + 2 * tolerance:
        return flat_surface(color), tolerance, _is_enough(flat, rim)
    surface = np.dstack([fitted, np.full((_SIDE, _SIDE), 255)]).astype(np.uint8)
    return surface, tolerance + _SLACK, bool(shown[rim].mean() >= _LEAST_GRADIENT)


def _samples(pixels: int) -> NDArray[np.intp]:
    return np.linspace(0, pixels - 1, min(pixels, _SIDE)).round().astype(np.intp)


def _is_enough(flat: Mask, rim: Mask) -> bool:
    """Half as much will do if all four corners show it, as around a closely cropped figure."""
    has_corners = flat[[0, 0, -1, -1], [0, -1, 0, -1]].all()
    return bool(flat[rim].mean() * (2 if has_corners else 1) >= _LEAST_FLAT)


def _drifts(colors: Floats, flat: Mask) -> bool:
    """Whether a gradient hides in the noise: far samples then differ more than neighbours."""
    own = colors[flat]
    return len(own) > _SIDE and own.var(0).max() > 0.65 * np.diff(own, axis=0).var(0).max() + 1


def _terms(down: NDArray[np.floating], across: NDArray[np.floating], degree: int) -> Floats:
    """(rows, columns, terms). High powers are made small, so that `_solved` is sparing of them."""
    first, second = np.nonzero(np.add.outer(*[np.arange(degree + 1)] * 2) <= degree)
    terms = (down[:, None] ** first)[:, None] * (across[:, None] ** second)
    return np.asarray(terms * 0.7 ** (first + second), np.float32)


def _solved(terms: Floats, colors: Floats, tolerance: int) -> Floats:
    """Least squares, held back the more the noisier the samples are."""
    normal = (terms.T @ terms).astype(np.float64) + 1e-4 * tolerance**2 * np.eye(terms.shape[1])
    return np.linalg.solve(normal, terms.T @ colors).astype(np.float32)
