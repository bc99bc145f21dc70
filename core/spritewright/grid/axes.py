"""Where the cells lie on a source picture."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Axis:
    """`cells` cells of `step` source pixels each, the first beginning at `start`.

    Cells may reach past the picture. There a wrapped axis repeats it; any other uses its edge.
    """

    cells: int
    step: float
    start: float = 0.0
    wrap: bool = False

    def part(self, cells: range) -> "Axis":
        return replace(self, cells=len(cells), start=self.start + cells.start * self.step)


@dataclass(frozen=True)
class Grid:
    """The cells of one picture."""

    x: Axis
    y: Axis
