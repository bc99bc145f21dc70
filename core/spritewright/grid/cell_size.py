"""Asks CSEnc for the cell size of smoothed or compressed art whose edges show no lines."""

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Floats, Rgba
from spritewright.grid.axes import Axis, Grid
from spritewright.grid.exact import axis_through
from spritewright.grid.mesh import Mesh
from spritewright.models.runtime import Model, load_model

_SQUARE = 96
_MOST_CANDIDATES = 12  # squares along each side, among which the busiest are chosen
_MOST_SQUARES = 8
_SURE = 0.9  # taking art for enlarged when it is not would throw its detail away


def guessed_mesh(image: Rgba, device: str) -> Mesh | None:
    """Square cells of a whole size, if CSEnc is sure of it."""
    odds = cell_size_odds(image, load_model("cell-size", None, device))
    cell = int(odds.argmax()) + 1
    if cell == 1 or odds.max() < _SURE:
        return None
    return Mesh.of(Grid(_aligned(image, cell), _aligned(image.swapaxes(0, 1), cell)), False)


def cell_size_odds(image: Rgba, model: Model) -> Floats:
    """CSEnc's probability for each cell size, counted from 1."""
    odds: Floats = np.exp(model.run(_busiest_squares(image)).mean(0))
    odds /= odds.sum()
    return odds


def _busiest_squares(image: Rgba) -> Rgba:
    tops, lefts = (_starts(length) for length in image.shape[:2])
    squares = np.stack([image[y : y + _SQUARE, x : x + _SQUARE] for y in tops for x in lefts])
    shades = _shade(squares)
    busy = np.add(*(np.sqrt(np.abs(np.diff(shades, axis=n))).sum((1, 2)) for n in (1, 2)))
    chosen = np.argsort(-busy, kind="stable")[:_MOST_SQUARES]
    squares = squares[chosen[busy[chosen] >= busy.max() / 2]]
    # A small picture lies on its background colour, as in training.
    padded = np.full((len(squares), _SQUARE, _SQUARE, 4), image[0, 0])
    height, width = squares.shape[1:3]
    top, left = (_SQUARE - height) // 2, (_SQUARE - width) // 2
    padded[:, top : top + height, left : left + width] = squares
    return padded


def _starts(length: int) -> NDArray[np.intp]:
    count = min(-(-length // _SQUARE), _MOST_CANDIDATES)
    return np.linspace(0, max(length - _SQUARE, 0), count).astype(np.intp)


def _aligned(image: Rgba, cell: int) -> Axis:
    """Cells along the rows. Those of cropped art begin where its colours change most."""
    height, width = image.shape[:2]
    if width % cell == 0 and height % cell == 0:
        return axis_through(0, cell, width)
    steps = np.square(np.diff(_shade(image[:: max(1, height // 256)]), axis=1)).sum(0)
    return axis_through(
        int(np.bincount(np.arange(1, width) % cell, steps, cell).argmax()), cell, width
    )


def _shade(pixels: Rgba) -> Floats:
    """Lightness over mid-grey, in no particular unit."""
    red, green, blue, alpha = np.moveaxis(pixels, -1, 0)
    shade: Floats = (red + np.float32(-384) + green + blue) * alpha
    return shade
