"""Where the cells lie on a source picture."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Axis:
    """`cells` cells of `step` source pixels each, the first beginning at `start`.

    Cells may reach past the picture. There a wrapped axis repeats it; any other uses its edge.
    """

    cells: int
    step: float
    start: float = 0.0
    wrap: bool = False
    nudges: tuple[float, ...] = ()
    """On a grid fitted to its picture: how far each border between cells has moved, in cells."""
    mirror: float | None = None
    """On such a grid: how many cells along lies the line about which its borders are symmetric."""
    moved: int | None = None
    """If its borders follow a part that has moved since the first frame: by how many cells."""

    def part(self, cells: range) -> "Axis":
        start, nudges = self.start + cells.start * self.step, self.nudges[cells.start :]
        return Axis(len(cells), self.step, start, self.wrap, nudges[: len(cells) + 1])

    def borders(self, per_cell: int = 1) -> NDArray[np.float64]:
        """In source pixels: the borders between `per_cell` equal parts of each cell."""
        counts = np.arange(self.cells * per_cell + 1.0)
        if self.nudges:
            counts += per_cell * np.interp(counts, counts[::per_cell], self.nudges)
        # Rounded, so that a border meant to lie between two pixels does, wherever the tile begins.
        return np.round(self.start + counts * self.step / per_cell, 7)


@dataclass(frozen=True)
class Grid:
    """The cells of one picture."""

    x: Axis
    y: Axis

    @property
    def follows_motion(self) -> bool:
        return (self.x.moved, self.y.moved) != (None, None)
