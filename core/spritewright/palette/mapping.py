"""A palette, and the way from any colour to one of its own."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Colors, Floats, Rgba
from spritewright.color.codes import RGB, Codes, distinct, packed, to_codes, to_colors, unpacked
from spritewright.color.distances import distance, nearest
from spritewright.grid.cores import in_threads
from spritewright.grid.neighbours import bands
from spritewright.models.graph_runner import run_graph
from spritewright.palette.points import DETAIL_TOLERANCE
from spritewright.palette.space import to_points

Space: TypeAlias = Callable[[Colors], Floats]

_BANDS = {"cpu": 2**16, "cuda": 2**18}  # cells that one thread paints at a time
_CONFUSED = 0.002  # rounding may confuse two colours that are this near


@dataclass(frozen=True, eq=False)
class Palette:
    """`colors` are the result's, in order, and `space` is where their likeness is judged.

    A palette that the user gave also has `inks`, the source's own colours, and the index of the
    colour that stands for each. A cell goes by way of its ink, so all of a line goes one way.
    """

    colors: Colors
    space: Space = to_points
    inks: Colors | None = None
    stand_ins: NDArray[np.intp] | None = None
    few_inks: Colors | None = None
    """Fewer of the source's own colours, for a given palette."""
    in_bands: bool = False
    """The colours were spaced to shade in bands."""

    @property
    def own_colors(self) -> Colors:
        """The source's colours, among which crowded cells choose."""
        return self.colors if self.few_inks is None else self.few_inks

    def choose(self, codes: Codes, device: str = "cpu") -> NDArray[np.intp]:
        """The index in `colors` for each of a flat array of codes."""
        if device == "cuda" and self.inks is None and self.space is to_points:
            return _nearest_by_graph(codes, self.colors)
        known, inverse = distinct(codes & RGB)
        if self.inks is None or self.stand_ins is None:
            return _nearest(known, self.colors, self.space).take(inverse)
        inks = _nearest(known, self.inks, to_points)
        chosen = self.stand_ins[inks]
        gaps = distance(to_points(to_colors(known)), to_points(self.inks)[inks])
        strange = gaps > DETAIL_TOLERANCE
        chosen[strange] = _nearest(known[strange], self.colors, self.space)
        return chosen[inverse]

    def paint(self, pixels: Rgba, device: str = "cpu") -> Rgba:
        """`pixels` in this palette's colours, with their alpha."""
        codes, table = packed(pixels), to_codes(self.colors)
        painted = np.empty_like(codes)

        def paint_band(rows: slice) -> None:
            band = codes[rows]
            chosen = table.take(self.choose(band.ravel(), device)).reshape(band.shape)
            painted[rows] = (chosen | band & ~RGB) * (band > RGB)

        in_threads(paint_band, list(bands(len(codes), codes.shape[1], _BANDS[device])))
        return unpacked(painted)


def _nearest(codes: Codes, colors: Colors, space: Space) -> NDArray[np.intp]:
    return _with_own(nearest(space(to_colors(codes)), space(colors)), codes, colors, space)


def _nearest_by_graph(codes: Codes, colors: Colors) -> NDArray[np.intp]:
    """A GPU measures every cell sooner than a CPU finds the distinct ones."""
    given = {"colors": unpacked(codes), "palette": unpacked(to_codes(colors))}
    return _with_own(run_graph("nearest_colors", "cuda", **given)[0], codes, colors, to_points)


def _with_own(
    found: NDArray[np.intp], codes: Codes, colors: Colors, space: Space
) -> NDArray[np.intp]:
    """`found`, in which a code that is among `colors` surely finds itself."""
    for index, code in _confusable(colors.tobytes(), space):
        found[codes & RGB == code] = index
    return found


@lru_cache(maxsize=8)
def _confusable(listed: bytes, space: Space) -> list[tuple[int, int]]:
    """The index and the code of each colour that has another very near it, from the last."""
    colors = np.frombuffer(listed, np.uint8).reshape(-1, 3)
    points = space(colors)
    indices = np.flatnonzero((distance(points[:, None], points) < _CONFUSED).sum(axis=1) > 1)[::-1]
    return list(zip(indices.tolist(), to_codes(colors[indices]).tolist(), strict=True))
