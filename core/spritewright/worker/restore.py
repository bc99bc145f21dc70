"""The `depixelize` and `dealias` requests. Each replies with one picture for each."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from spritewright.arrays import Rgba
from spritewright.errors import SpritewrightError
from spritewright.grid.finder import find_cells
from spritewright.grid.mesh import Places
from spritewright.options import DealiasOptions, DepixelizeOptions
from spritewright.restore.composition import restorer
from spritewright.restore.sheets import closed_up, opened_up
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
    gapless = options.updated({"sheet_margin": 0, "sheet_gap": 0})
    return opened_up(_smooth_over(closed_up(art, options), gapless), art, options)


def _smooth_over(art: Rgba, options: DepixelizeOptions) -> Rgba:
    mesh, (height, width) = find_cells([art], options.device), art.shape[:2]
    if mesh.size == (width, height):
        if (art == art[0, 0]).all() or not art[..., 3].any():
            return art
        raise SpritewrightError(
            "This art has one pixel a cell, which leaves no room to smooth it in place: "
            "send the result to a new image, or first enlarge it without interpolation."
        )
    scale = min(_FINEST, round(mesh.steps[0]))
    smooth = Image.fromarray(restorer(options.updated({"scale": scale}))(art))
    whole = round(np.ptp(mesh.x)), round(np.ptp(mesh.y))
    even = np.asarray(smooth.resize(whole, Image.Resampling.BICUBIC))
    return even[_evened(mesh.y, height, whole[1])][:, _evened(mesh.x, width, whole[0])]


def _evened(borders: Places, pixels: int, length: int) -> NDArray[np.intp]:
    """Where each pixel would lie if its cells were all alike, and together of that `length`."""
    places = np.interp(np.arange(pixels) + 0.5, borders, np.linspace(0, length, len(borders)))
    return np.asarray(places.clip(0, length - 1), np.intp)
