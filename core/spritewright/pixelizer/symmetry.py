"""A mirror-symmetric picture stays symmetric, though the network breaks ties to one side."""

import numpy as np

from spritewright.arrays import Rgba
from spritewright.grid.axes import Axis, Grid

_BAND = 8  # rows compared at once; most pictures are ruled out by the first band
_FAINT = 2  # levels by which rounding may set the two halves apart
_STRONG = 96  # more than a renderer's anti-aliasing ever does
_MOST_UNEVEN = 0.002  # share of pixels between the two


def keep_symmetry(cells: Rgba, image: Rgba, grid: Grid) -> Rgba:
    """`cells`, mirrored in place along each axis about whose centre `image` is symmetric."""
    _mirror(cells, image, grid.x)
    _mirror(cells.swapaxes(0, 1), image.swapaxes(0, 1), grid.y)
    return cells


def _mirror(cells: Rgba, image: Rgba, axis: Axis) -> None:
    centred = abs(2 * axis.start + axis.cells * axis.step - image.shape[1]) < 0.01
    if centred and not axis.wrap and _is_symmetric(image):
        half = axis.cells // 2
        cells[:, axis.cells - half :] = cells[:, :half][:, ::-1]


def _is_symmetric(image: Rgba) -> bool:
    half, uneven = image.shape[1] // 2, 0
    tops = sorted(range(0, len(image), _BAND), key=lambda top: abs(top - len(image) // 2))
    for band in (image[top : top + _BAND] for top in tops):
        gap = np.abs(_seen(band[:, :half]) - _seen(band[:, ::-1][:, :half]))
        uneven += int(np.count_nonzero(gap > _FAINT))
        if gap.max(initial=0) > _STRONG or uneven > _MOST_UNEVEN * image.size:
            return False
    return True


def _seen(pixels: Rgba) -> np.ndarray:
    """Premultiplied, so that hidden colour counts for nothing."""
    seen = pixels.astype(np.float32)
    seen[..., :3] *= seen[..., 3:] / 255
    return seen
