"""P2INet's and AliasNet's steps, on pixel art at one pixel a cell."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from spritewright.arrays import Mask, Rgba
from spritewright.grid.axes import Axis, Grid
from spritewright.grid.neighbours import NO_WRAP, Wraps, broad, grown
from spritewright.grid.network import run_on_grid
from spritewright.grid.samples import SIDE
from spritewright.models.runtime import Model

_FAINTEST, _DENSEST = 8, 232  # the alpha beyond these may be a filter's ringing
_BICUBIC_REACH = 2 * SIDE  # pixels, at the smallest scale


def smooth_cells(
    cells: Rgba, scale: int, model: Model, tile: int | None = None, wraps: Wraps = NO_WRAP
) -> Rgba:
    """The smooth picture, at `scale` pixels a cell. The network draws 4, then it is resized."""
    smooth = run_on_grid(cells, _grid_of(cells, wraps), model, SIDE, tile)
    return smooth if scale == SIDE else _resized(smooth, scale, wraps)


def sharpen_cells(
    cells: Rgba, model: Model, tile: int | None = None, wraps: Wraps = NO_WRAP
) -> Rgba:
    """`cells`, with the blended ones moved to one side of their edge."""
    crisp = run_on_grid(cells, _grid_of(cells, wraps), model, 1, tile)
    veils = _veils(cells[..., 3], wraps)
    crisp[veils] = cells[veils]
    return crisp


def _veils(alpha: NDArray[np.uint8], wraps: Wraps) -> Mask:
    """Shadows, smoke and glass, which AliasNet would take for blurred edges: those are thinner."""
    sheer = (alpha >= _FAINTEST) & (alpha <= _DENSEST)
    return grown(broad(sheer, 3, wraps), 2, wraps) & (alpha <= _DENSEST)


def _grid_of(cells: Rgba, wraps: Wraps) -> Grid:
    return Grid(Axis(cells.shape[1], 1, wrap=wraps[1]), Axis(cells.shape[0], 1, wrap=wraps[0]))


def _resized(pixels: Rgba, scale: int, wraps: Wraps) -> Rgba:
    """The filter reads a tile's other side, or it would make a seam of its own."""
    (height, width), (down, across) = pixels.shape[:2], (_BICUBIC_REACH * wrap for wrap in wraps)
    around = Image.fromarray(np.pad(pixels, ((down, down), (across, across), (0, 0)), "wrap"))
    size = width // SIDE * scale, height // SIDE * scale
    inside = across, down, across + width, down + height
    return np.array(around.resize(size, Image.Resampling.BICUBIC, inside))
