"""The `depixelize` and `dealias` requests. Each replies with one picture for each."""

import numpy as np
from PIL import Image

from spritewright.arrays import Rgba
from spritewright.errors import SpritewrightError
from spritewright.grid.cell_size import find_cells
from spritewright.options import DealiasOptions, DepixelizeOptions
from spritewright.restore.composition import restorer
from spritewright.worker.request import Request

_FINEST = 16  # pixels a cell: the most that `scale` takes


def depixelize(request: Request) -> None:
    """With `in_place`, each result lies exactly over its source, whatever the scale."""
    options = DepixelizeOptions.parse(request.options)
    in_place = request.fields.get("in_place")
    for art in request.pictures():
        request.reply(_smooth_in_place(art, options) if in_place else restorer(options)(art))


def dealias(request: Request) -> None:
    options = DealiasOptions.parse(request.options)
    for art in request.pictures():
        request.reply(restorer(options)(art))


def _smooth_in_place(art: Rgba, options: DepixelizeOptions) -> Rgba:
    grid, (height, width) = find_cells(art, options.device), art.shape[:2]
    if grid.x.step == 1:
        if (art == art[0, 0]).all() or not art[..., 3].any():
            return art
        raise SpritewrightError(
            "This art has one pixel a cell, which leaves no room to smooth it in place: "
            "send the result to a new image, or first enlarge it without interpolation."
        )
    scale = min(_FINEST, round(grid.x.step))
    smooth = Image.fromarray(restorer(options.updated({"scale": scale}))(art))
    whole = round(grid.x.cells * grid.x.step), round(grid.y.cells * grid.y.step)
    left, top = round(-grid.x.start), round(-grid.y.start)
    return np.asarray(smooth.resize(whole, Image.Resampling.BICUBIC))[top:, left:][:height, :width]
