"""Finds the cells of pixel art that is blurred, noisy, compressed or uneven."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np

from spritewright.arrays import Rgba
from spritewright.grid.edges import Edges, edge_pyramid
from spritewright.grid.lines import (
    SLACKS,
    agreement,
    cell_borders,
    even_borders,
    find_lines,
    spacing_odds,
)
from spritewright.grid.mesh import Mesh, Places, blockiness

_STEPS = np.geomspace(2.8, 16, 88)
"""The cell sizes, in its own pixels, that one level of the pyramid is asked about."""

_OBLONG = 5.0  # log odds against cells that are not square
_MOST_OBLONG = 2.2
_HINT_RANGE = 1.25
# Smooth art stays below these, but for that which was drawn on a grid.
_ODDS, _AGREEMENT, _BLOCKINESS = 11.0, 0.5, 0.1


@dataclass(frozen=True)
class Fit:
    mesh: Mesh
    odds: float
    """Log odds that lines so evenly spaced are no accident."""
    agreement: float
    """How well the edges keep to the mesh, on the worse axis: see `lines.agreement`."""

    @property
    def score(self) -> float:
        return self.odds * self.agreement**2


def worn_mesh(image: Rgba, others: Sequence[Rgba] = ()) -> Mesh | None:
    """None unless the picture shows a grid. `others` are more frames on the same one."""
    fits = [
        fit
        for edges in _pyramid(image, others)
        if (fit := _fit(edges, _STEPS, image, _ODDS))
        and fit.agreement >= _AGREEMENT
        and blockiness(image, fit.mesh) >= _BLOCKINESS
    ]
    best = max(fits, key=lambda fit: fit.score, default=None)
    if best is None:
        return None
    # JPEG's blocks, and the pixels of an enlarged screenshot, are finer grids inside the art's.
    coarser = [
        fit
        for fit in fits
        if min(fit.mesh.steps) > 1.5 * max(best.mesh.steps)
        and blockiness(image, fit.mesh) > blockiness(image, best.mesh)
    ]
    return max(coarser, key=lambda fit: fit.score, default=best).mesh


def hinted_mesh(image: Rgba, cell: float, others: Sequence[Rgba] = ()) -> Mesh:
    """The best cells of about that size, however little speaks for them."""
    fits = []
    for edges in _pyramid(image, others):
        steps = _STEPS[np.abs(np.log(_STEPS * edges.zoom / cell)) < np.log(_HINT_RANGE)]
        if len(steps) and (fit := _fit(edges, steps, image, 1)) and fit.agreement > 0:
            fits.append(fit)
    if fits:
        return max(fits, key=lambda fit: fit.score).mesh
    height, width = image.shape[:2]
    finest = next(edge_pyramid(image), None)
    x, y = (finest.x, finest.y) if finest else (np.zeros(1), np.zeros(1))
    return Mesh(even_borders(x, cell, width), even_borders(y, cell, height))


def _pyramid(image: Rgba, others: Sequence[Rgba]) -> list[Edges]:
    pyramids = [list(edge_pyramid(frame)) for frame in (image, *others)]
    return [reduce(add, level) for level in zip(*pyramids, strict=True)]


def _fit(edges: Edges, steps: Places, image: Rgba, least_odds: float) -> Fit | None:
    across, down = find_lines(edges.x), find_lines(edges.y)
    ratios = np.abs(np.log(steps[:, None] / steps))
    oblong = np.minimum((ratios / 0.05) ** 2 / 2, _OBLONG)
    oblong[ratios > np.log(_MOST_OBLONG)] = np.inf
    odds = np.array(
        [
            spacing_odds(across, steps, slack)[:, None] + spacing_odds(down, steps, slack) - oblong
            for slack in SLACKS
        ]
    )
    if odds.max() < least_odds:
        return None
    slack, column, row = np.unravel_index(odds.argmax(), odds.shape)
    x = cell_borders(across, steps[column], SLACKS[slack], image.shape[1] / edges.zoom)
    y = cell_borders(down, steps[row], SLACKS[slack], image.shape[0] / edges.zoom)
    agreed = min(agreement(edges.x, x), agreement(edges.y, y))
    return Fit(Mesh(x * edges.zoom, y * edges.zoom), float(odds.max()), agreed)
