"""Cells that need not all be of one size, as they were found in a picture, and their colours."""

from dataclasses import dataclass, replace
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from spritewright.arrays import Rgba
from spritewright.color.codes import RGB, Codes, packed, unpacked
from spritewright.grid.axes import Grid
from spritewright.grid.neighbours import bands

Places: TypeAlias = NDArray[np.float64]
"""Distances along one axis, in pixels from the picture's edge."""

_INSIDE, _CORE = 0.2, 0.06
_SMOOTHED = 0.65  # blockiness: below this, a filter has spread each border over the whole cell
_MOST_ROWS = 256


@dataclass(frozen=True, eq=False)
class Mesh:
    """The borders of the columns and of the rows. The outermost may lie beyond the picture."""

    x: Places
    y: Places
    is_exact: bool = False
    """Every cell is known to be of one colour."""
    reach: float = _INSIDE
    """How far from its centre a cell is sampled, as a share of it. Its rim is blurred, or rings."""

    @classmethod
    def of(cls, grid: Grid, is_exact: bool) -> Self:
        x, y = (axis.start + axis.step * np.arange(axis.cells + 1.0) for axis in (grid.x, grid.y))
        return cls(x, y, is_exact)

    @classmethod
    def of_pixels(cls, image: Rgba) -> Self:
        return cls(np.arange(image.shape[1] + 1.0), np.arange(image.shape[0] + 1.0), True)

    def suited_to(self, image: Rgba) -> Self:
        """In art that was enlarged smoothly, only the very centre of a cell has its colour."""
        return replace(self, reach=_CORE) if blockiness(image, self) < _SMOOTHED else self

    @property
    def size(self) -> tuple[int, int]:
        """Columns and rows."""
        return len(self.x) - 1, len(self.y) - 1

    @property
    def steps(self) -> tuple[float, float]:
        """The mean width and height of a cell."""
        return float(np.ptp(self.x)) / self.size[0], float(np.ptp(self.y)) / self.size[1]


def cell_colors(image: Rgba, mesh: Mesh) -> Rgba:
    """One pixel a cell: the median of up to 5x5 pixels from its inside."""
    count = 1 if mesh.is_exact else min(5, 2 * int(min(mesh.steps) / 4) + 1)
    rows = _insides(mesh.y, image.shape[0], count, mesh.reach)
    columns = _insides(mesh.x, image.shape[1], count, mesh.reach)
    codes, cells = packed(image), np.empty((len(rows), len(columns), 4), np.uint8)
    for band in bands(len(rows), len(columns) * count**2):
        samples = codes[rows[band, None, :, None], columns[None, :, None, :]]
        if count > 1:
            samples *= samples > RGB  # A hidden colour must not vote.
        channels = unpacked(samples.reshape(-1, len(columns), count**2))
        cells[band] = np.sort(channels, axis=2, kind="stable")[:, :, count**2 // 2]
    return cells


def blockiness(image: Rgba, mesh: Mesh) -> float:
    """On the worse axis, how much more colours change across borders than within cells.

    It is 1 for flat cells, and 0 for a smooth picture, even one that shows JPEG's faint blocks.
    """
    codes = packed(image)
    return min(_blockiness(codes, mesh.x, mesh.y), _blockiness(codes.T, mesh.y, mesh.x))


def spread_cells(cells: Rgba, mesh: Mesh, width: int, height: int) -> Rgba:
    """The inverse of `cell_colors`, for a picture of that size."""
    rows, columns = cells_along(mesh.y, height), cells_along(mesh.x, width)
    return unpacked(packed(cells).take(columns, axis=1)[rows])


def cells_along(borders: Places, pixels: int) -> NDArray[np.intp]:
    """The cell in which the centre of each pixel lies."""
    return np.searchsorted(borders[1:-1], np.arange(pixels) + 0.5, side="right")


def _blockiness(codes: Codes, along: Places, across: Places) -> float:
    rows = _insides(across, len(codes), 1, reach=0)[:: 1 + len(across) // _MOST_ROWS]
    samples = unpacked(codes[rows, _insides(along, codes.shape[1], 2, reach=0.25).ravel()])
    changes = np.diff(np.asarray(Image.fromarray(samples).convert("RGBa"), np.float32), axis=1)
    # Strong changes count for more, as noise is as common within cells as between them.
    total = np.square(changes).sum(axis=0).sum(axis=1)
    within, between = total[::2].sum(), total[1::2].sum()
    return float((between - within) / max(between + within, 1))


def _insides(borders: Places, pixels: int, count: int, reach: float) -> NDArray[np.intp]:
    """(cells, count): pixels around the middle of what shows of each cell."""
    shown = borders.clip(0, pixels)
    shares = 0.5 + np.linspace(-reach, reach, count) * (count > 1)
    places = shown[:-1, None] + np.diff(shown)[:, None] * shares
    return np.asarray(places.clip(0, pixels - 1), np.intp)
