"""The habits of an imaginary illustrator, from which a scene takes its colours and lines."""

from dataclasses import dataclass

import numpy as np

from spritewright_train.data.pairs.shapes import (
    Color,
    Dot,
    Fill,
    Points,
    Shape,
    Stroke,
    flat,
    ribbon,
)

LUMA = np.array([0.3, 0.59, 0.11, 0])
_PALE = 0.5
THICKEST_LINE = 1.3  # a wider line is drawn as a filled shape


@dataclass
class Artist:
    """Draws on `cells` cells square, for a source with `cell` pixels to a cell."""

    rng: np.random.Generator
    cells: int
    cell: float

    def __post_init__(self) -> None:
        self.thinnest = min(max(0.07, 1.1 / self.cell), 0.35)
        self.saturation = self.rng.uniform(0.3, 1.3)
        self.colors = [self.any_color() for _ in range(self.rng.integers(3, 10))]
        self.dark = self.any_color() * [*[self.rng.uniform(0, 0.33)] * 3, 1]
        self.width = self.any_width()
        self.outlined = self.rng.choice([0.1, 0.6, 0.95], p=[0.2, 0.3, 0.5])
        self.traced = self.cell > 3.5 and self.chance(0.13)  # in lines thinner than a pixel
        self.trace_width = self.rng.uniform(0.5, 0.95) / self.cell
        self.shaded = self.rng.choice([0, 0.5], p=[0.55, 0.45])

    def chance(self, probability: float) -> bool:
        return bool(self.rng.random() < probability)

    def size(self, low: float, high: float) -> float:
        return float(np.exp(self.rng.uniform(np.log(low), np.log(high))))

    def place(self) -> complex:
        return complex(*self.rng.uniform(0, self.cells, 2))

    def heading(self) -> complex:
        """A direction; artists draw many things level or upright."""
        if self.chance(0.25):
            return complex(1j ** int(self.rng.integers(4)))
        return complex(np.exp(1j * self.rng.uniform(0, 2 * np.pi)))

    def any_color(self) -> Color:
        if self.chance(0.1):
            return np.array([*[self.rng.choice([0.0, 1.0, 1.0, self.rng.random()])] * 3, 1])
        rgb = self.rng.random(3) ** self.rng.uniform(0.5, 1.1)
        return np.append((rgb.mean() + self.saturation * (rgb - rgb.mean())).clip(0, 1), 1)

    def color(self) -> Color:
        return self.colors[self.rng.integers(len(self.colors))]

    def shade(self, color: Color, low: float, high: float) -> Color:
        """`color`, part of the way to black or, less often, to white."""
        goal = np.array([*(self.rng.uniform(0, 0.25, 3) + 0.75 * self.chance(0.3)), color[3]])
        return np.asarray(color + (goal - color) * self.rng.uniform(low, high))

    def ink(self, beside: Color) -> Color:
        kind = self.rng.random()
        if kind < 0.55 and beside @ LUMA > 0.25:
            return self.dark
        if kind < 0.7:
            return self.shade(np.append(beside[:3], 1), 0.3, 0.75)
        if kind < 0.87:
            return np.append(self.rng.uniform(0.72, 1, 3), 1)
        return self.color()

    def any_width(self) -> float:
        if self.chance(0.25):
            return self.size(self.thinnest, 0.36)
        return self.rng.uniform(max(0.22, self.thinnest), THICKEST_LINE - 0.1)

    def line(self, points: Points, color: Color, cornered: bool = False) -> Shape:
        if self.traced and self.chance(0.85):
            widths = np.full(len(points), self.trace_width)
            return Stroke(points, widths, self.dark, cornered, self.trace_width * self.cell)
        width = self.width if self.chance(0.6) else self.any_width()
        if color @ LUMA > _PALE:  # any thinner, it could not be told from a fringe or a halo
            width = max(width, min(1.9 / self.cell, 0.5), 0.2)
        along = np.linspace(0, 1, len(points))
        widths = np.full(len(points), width)
        if not cornered and self.chance(0.06):
            return flat(ribbon(points, widths * 0 + self.rng.uniform(1.5, 2.6)), color)
        if not cornered and self.chance(0.3):  # a brush, which swells and thins
            wave = np.sin(along * self.rng.uniform(2, 9) + self.rng.uniform(-1, 1))
            widths = (widths * (0.8 + 0.5 * wave)).clip(self.thinnest, THICKEST_LINE + 0.1)
        return Stroke(points, widths, color, cornered)

    def fill(self, points: Points, color: Color) -> Fill:
        if not self.chance(self.shaded):
            return flat(points, color)
        reach = self.heading() * max(np.abs(points - points.mean()).max(), 3)
        far = self.shade(color, 0.1, 0.6) if self.chance(0.7) else self.color()
        return Fill(points, color, far, (points.mean() - reach, points.mean() + reach))

    def oval(self, centre: complex, radius: float, wobble: float = 0.0) -> Points:
        turn = np.linspace(0, 2 * np.pi, int(24 + 10 * radius))
        waves = np.arange(2, 6)[:, None]
        phases, heights = self.rng.uniform(0, 7, (4, 1)), self.rng.uniform(0, wobble, (4, 1))
        radii = radius * (1 + (heights / waves * np.cos(waves * turn + phases)).sum(axis=0))
        squash = 1.0 if self.chance(0.3) else self.rng.uniform(0.5, 1)
        points: Points = radii * (np.cos(turn) + 1j * squash * np.sin(turn))
        return centre + self.heading() * points

    def curve(self, length: float) -> Points:
        along = np.linspace(0, 1, int(8 + 3 * length))
        bend = self.rng.normal(0, 1, 3) * self.rng.choice([0, 0.5, 1]) * min(length / 8, 1.5)
        angle = 2 * bend[0] * (along - 0.5) + bend[1] * np.sin(5 * along + 3 * bend[2]) / 2
        points = np.cumsum(np.exp(1j * angle)) * length / len(along)
        return np.asarray(self.heading() * (points - points.mean()))

    def body(self, points: Points, cornered: bool = False) -> list[Shape]:
        color = self.color()
        shapes: list[Shape] = [self.fill(points, color)]
        if self.chance(0.25):  # cel shading along one side
            half = points[: len(points) // 2 + 1]
            inner = half + (points.mean() - half) * self.rng.uniform(0.2, 0.7)
            shapes.append(flat(np.concatenate([half, inner[::-1]]), self.shade(color, 0.1, 0.4)))
        if self.chance(self.outlined):
            shapes.append(self.line(points, self.ink(color), cornered))
        return shapes

    def dot(self, centre: complex, color: Color, radius: float | None = None) -> Dot:
        return Dot(centre, self.oval(centre, radius or self.size(0.27, 1.9)), color)
