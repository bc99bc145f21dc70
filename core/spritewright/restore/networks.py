"""P2INet's and AliasNet's steps, on pixel art at one pixel a cell."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from spritewright.arrays import Mask, Rgba
from spritewright.grid.axes import Axis, Grid
from spritewright.grid.neighbours import broad, grown
from spritewright.grid.network import run_on_grid
from spritewright.grid.samples import SIDE
from spritewright.grid.tiles import TILE
from spritewright.models.runtime import Model

_FAINTEST, _DENSEST = 8, 232  # the alpha beyond these may be a filter's ringing
_NO_WRAP = False, False


def smooth_cells(cells: Rgba, scale: int, model: Model, tile: int = TILE) -> Rgba:
    """The smooth picture, at `scale` pixels a cell. The network draws 4, then it is resized."""
    smooth = run_on_grid(cells, _grid_of(cells), model, SIDE, tile)
    return smooth if scale == SIDE else _resized(smooth, cells, scale)


def sharpen_cells(cells: Rgba, model: Model, tile: int = TILE) -> Rgba:
    """`cells`, with the blended ones moved to one side of their edge."""
    crisp = run_on_grid(cells, _grid_of(cells), model, 1, tile)
    veils = _veils(cells[..., 3])
    crisp[veils] = cells[veils]
    return crisp


def _veils(alpha: NDArray[np.uint8]) -> Mask:
    """Shadows, smoke and glass, which AliasNet would take for blurred edges: those are thinner."""
    sheer = (alpha >= _FAINTEST) & (alpha <= _DENSEST)
    return grown(broad(sheer, 3, _NO_WRAP), 2, _NO_WRAP) & (alpha <= _DENSEST)


def _grid_of(cells: Rgba) -> Grid:
    return Grid(Axis(cells.shape[1], 1), Axis(cells.shape[0], 1))


def _resized(pixels: Rgba, cells: Rgba, scale: int) -> Rgba:
    size = cells.shape[1] * scale, cells.shape[0] * scale
    return np.array(Image.fromarray(pixels).resize(size, Image.Resampling.BICUBIC))
