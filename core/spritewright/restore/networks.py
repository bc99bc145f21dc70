"""P2INet's and AliasNet's steps, on pixel art at one pixel a cell."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from spritewright.arrays import Mask, Rgba
from spritewright.grid.axes import Axis, Grid
from spritewright.grid.neighbours import broad, grown
from spritewright.grid.samples import SIDE
from spritewright.grid.tiles import TILE, run_tiled, spans
from spritewright.grid.untiled import draw_whole, run_whole
from spritewright.models.runtime import Model

_FAINTEST, _DENSEST = 8, 232  # the alpha beyond these may be a filter's ringing
_NO_WRAP = False, False


def smooth_cells(cells: Rgba, scale: int, model: Model, tile: int = TILE) -> Rgba:
    """The smooth picture, at `scale` pixels a cell. The network draws 4, then it is resized."""
    if model.manifest.tileable:
        smooth = _in_tiles(cells, model, SIDE, tile)
    else:
        smooth = run_whole(cells, _grid_of(cells), SIDE, model)
    if not model.manifest.alpha:  # only the cells that were not clear have a colour to show
        smooth[..., 3] = np.minimum(smooth[..., 3], _resized(cells[..., 3], cells, SIDE))
    return smooth if scale == SIDE else _resized(smooth, cells, scale)


def sharpen_cells(cells: Rgba, model: Model, tile: int = TILE) -> Rgba:
    """`cells`, with the blended ones moved to one side of their edge."""
    if model.manifest.tileable:
        crisp = _in_tiles(cells, model, 1, tile)
    else:
        crisp = draw_whole(cells, _grid_of(cells), SIDE, model)
    veils = _veils(cells[..., 3])
    crisp[veils] = cells[veils]
    return crisp


def _veils(alpha: NDArray[np.uint8]) -> Mask:
    """Shadows, smoke and glass, which AliasNet would take for blurred edges: those are thinner."""
    sheer = (alpha >= _FAINTEST) & (alpha <= _DENSEST)
    return grown(broad(sheer, 3, _NO_WRAP), 2, _NO_WRAP) & (alpha <= _DENSEST)


def _in_tiles(cells: Rgba, model: Model, zoom: int, tile: int) -> Rgba:
    def draw(rows: range, columns: range) -> Rgba:
        part = np.ascontiguousarray(cells[rows.start : rows.stop, columns.start : columns.stop])
        drawn: Rgba = model.run(part[None])[0]
        return drawn

    rows, columns = (spans(count, model.manifest.halo, tile=tile) for count in cells.shape[:2])
    return run_tiled(draw, rows, columns, zoom)


def _grid_of(cells: Rgba) -> Grid:
    return Grid(Axis(cells.shape[1], 1), Axis(cells.shape[0], 1))


def _resized(pixels: Rgba, cells: Rgba, scale: int) -> Rgba:
    size = cells.shape[1] * scale, cells.shape[0] * scale
    return np.array(Image.fromarray(pixels).resize(size, Image.Resampling.BICUBIC))
