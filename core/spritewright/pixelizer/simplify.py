"""The second network's step: where detail crowds, each cell takes the colour that reads best."""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Colors, Floats, Mask, Rgba
from spritewright.color.codes import RGB, packed, to_codes, unpacked
from spritewright.grid.axes import Axis, Grid
from spritewright.grid.cores import free_cores, in_threads
from spritewright.grid.neighbours import Wraps, grown, padded
from spritewright.grid.samples import Samples
from spritewright.grid.tiles import GPU_TILE, LARGE_TILE, TileSpan, planned
from spritewright.models.runtime import Model
from spritewright.palette.mapping import Palette
from spritewright.pixelizer.crowding import Crowd

_TILES = {"cpu": LARGE_TILE, "cuda": GPU_TILE // 2}  # its table of inks has up to 1 kB a cell
_WORTH_A_CORE = 1200  # cells that may change

_AMOUNTS, _RELUCTANCE = (0, 0.5, 1), (2.5, 0.05, -0.4)


class CrowdInputs(NamedTuple):
    """What the chooser is given. `samples`, `labels` and `free` have a row for each of a crowd."""

    members: NDArray[np.int32]
    """(rows, columns): which of the crowd lies in each cell, or -1, as all around the edge."""
    samples: Samples
    labels: NDArray[np.int64]
    """The index in `palette` of the colour that each has now."""
    free: Mask
    """Whether it may change."""
    palette: Colors
    reluctance: Floats
    """(1,): what is added to the score of the colour that a cell has."""


def simplify(
    pixels: Rgba, crowd: Crowd, palette: Palette, wraps: Wraps, amount: float, model: Model
) -> Rgba:
    """`pixels`, whose alpha is settled, with some of `crowd` in other colours of the picture."""
    free, seen = cells_at_stake(pixels, crowd, wraps)
    if not free.any():
        return pixels
    codes, own, (height, width) = packed(pixels).copy(), palette.own_colors, pixels.shape[:2]
    labels = Palette(own).choose(codes[crowd.rows, crowd.columns], model.device)
    reluctance = np.interp([amount], _AMOUNTS, _RELUCTANCE).astype(np.float32)
    members = members_of(crowd, seen, (height, width))
    given = CrowdInputs(members, crowd.samples, labels, free, own, reluctance)
    rows, columns = crowd.rows[free], crowd.columns[free]

    def choose(tile: tuple[TileSpan, TileSpan]) -> None:
        down, across = tile
        if (down.keeps(rows) & across.keeps(columns)).any():
            shown = members.take(_places(down, height), 0).take(_places(across, width), 1)
            places, inks = model.run(given._replace(members=shown)._asdict())
            y, x = np.divmod(places, shown.shape[1])
            y, x = y + down.shown.start - 1, x + across.shown.start - 1
            kept = down.keeps(y) & across.keeps(x)
            codes[y[kept], x[kept]] = to_codes(own)[inks[kept]] | ~RGB

    y, x = (Axis(cells, 1, wrap=wrap) for cells, wrap in zip(codes.shape, wraps, strict=True))
    cores = min(free_cores(), 1 + len(rows) // _WORTH_A_CORE) if model.device == "cpu" else 1
    in_threads(choose, list(product(*planned(Grid(x, y), model.halo, cores, _TILES[model.device]))))
    return unpacked(codes)


def cells_at_stake(pixels: Rgba, crowd: Crowd, wraps: Wraps) -> tuple[Mask, Mask]:
    """Which of `crowd` may change, and which the network sees: those, and their neighbours.

    The silhouette's own cells stay as they were drawn, so an outline is never broken.
    """
    codes = packed(pixels)
    places, body = crowd.rows * codes.shape[1] + crowd.columns, codes >= 2**31
    free, around = np.zeros(codes.shape, bool), padded(body, 1, wraps)
    free.ravel()[places] = crowd.crowded
    free &= (codes >= ~RGB) & around[:-2, 1:-1] & around[2:, 1:-1]
    free &= around[1:-1, :-2] & around[1:-1, 2:]
    return free.take(places), (grown(free, 1, wraps) & body).take(places)


def members_of(crowd: Crowd, seen: Mask, shape: tuple[int, int]) -> NDArray[np.int32]:
    """`CrowdInputs.members` for a frame of that `shape`."""
    members = np.full((shape[0] + 2, shape[1] + 2), -1, np.int32)
    members[crowd.rows + 1, crowd.columns + 1] = np.where(seen, np.arange(len(seen)), -1)
    return members


def _places(span: TileSpan, cells: int) -> NDArray[np.intp]:
    """Along one axis of a frame's members: those that a tile is shown, between two edges."""
    return np.concatenate([[0], np.arange(span.shown.start, span.shown.stop) % cells + 1, [0]])
