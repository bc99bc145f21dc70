"""Composes the stages, over arrays: `draw` runs the network, `fit` and `finish` do the rest.

They can be called apart. A preview keeps a `Drawn` and finishes it again under new options; a
video fits a palette on sampled frames and then streams; a project fits one on many pictures.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from spritewright.arrays import Colors, Rgba
from spritewright.models.runtime import Model, load_model
from spritewright.options import PixelizeOptions
from spritewright.references import given_colors, resolve_like
from spritewright.stages.cells import Cells, draw_frame
from spritewright.stages.finish import finish_cells
from spritewright.stages.grid import Grid
from spritewright.stages.layout import Layout, lay_out
from spritewright.stages.network import Recent
from spritewright.stages.palette.choice import choose_palette
from spritewright.stages.palette.mapping import Palette
from spritewright.stages.progress import Progress, part, quiet
from spritewright.stages.scale import enlarge, margin_pixels
from spritewright.stages.stillness import Stillness
from spritewright.stages.tiles import TILE, in_threads

if TYPE_CHECKING:
    from spritewright.formats.svg import Drawing as Svg

SAMPLED_FRAMES = 48
"""A palette is fitted on all frames of an animation up to this long, and on this many of others."""

_SVG_PIXELS = 2**24
_FEW_CELLS = 32 * 32
"""A sheet's frames get a thread each from this size, below which Python takes most of their time,
up to that of a tile, beyond which their tiles do."""


@dataclass(frozen=True, eq=False)
class Drawn:
    """What the network made of a picture of `size` (width, height): each frame of its sheet."""

    size: tuple[int, int]
    frames: tuple[Cells, ...]


@dataclass(frozen=True, eq=False)
class PixelArt:
    pixels: Rgba
    palette: Colors | None
    """The colours in order, for an indexed file. None under `colors="all"`."""
    offset: tuple[int, int]
    """Under `scale="source"`, where the top left lies on the source: an outer outline is beyond."""


class Pixelizer:
    """One set of options, with the files that they name already read. Threads may share it."""

    def __init__(self, options: PixelizeOptions) -> None:
        self.options = resolve_like(options)
        self._given = given_colors(self.options)
        self._recent: Recent | None = None

    @contextmanager
    def following(self) -> Iterator[None]:
        """Meanwhile, `draw` keeps its tiles, and spares the network those that do not change."""
        self._recent = {}
        try:
            yield
        finally:
            self._recent = None

    def layout(self, width: int, height: int) -> Layout:
        return lay_out(width, height, self.options)

    def drawing_key(self, width: int, height: int) -> Hashable:
        """Pixelizers with equal keys draw a picture alike, and can finish each other's `Drawn`."""
        return self.layout(width, height).grids, self.options.model, self.options.device

    def draw(self, image: Rgba, progress: Progress = quiet) -> Drawn:
        height, width = image.shape[:2]
        layout = self.layout(width, height)
        parts = [image[row.pixels, column.pixels] for column, row in layout.frames]
        return Drawn((width, height), self._draw_frames(parts, layout.grids, progress))

    def draw_svg(self, svg: "Svg", progress: Progress = quiet) -> Drawn:
        """`cell` counts in the SVG's own pixels; for a `size`, it is drawn as large as needed."""
        layout = self.layout(*svg.size)
        if self.options.size is None:
            return self.draw(svg.draw(), progress)
        grid, across, down = layout.grids[0], len(layout.columns), len(layout.rows)
        width, height = grid.x.cells * across, grid.y.cells * down
        step = next((step for step in (8, 4) if width * height * step**2 <= _SVG_PIXELS), 2)
        rows = np.vsplit(svg.draw((width * step, height * step)), down)
        parts = [frame for row in rows for frame in np.hsplit(row, across)]
        grid = Grid(replace(grid.x, step=step), replace(grid.y, step=step))
        return Drawn(svg.size, self._draw_frames(parts, [grid] * len(parts), progress))

    def fit(self, pictures: Iterable[Drawn]) -> Palette | None:
        """One palette for all of `pictures`, which may be a stream. None under `colors="all"`."""
        frames = (cells for picture in pictures for cells in picture.frames)
        return choose_palette(frames, self.options, self._given)

    def finish(
        self, drawn: Drawn, palette: Palette | None, stillness: Stillness | None = None
    ) -> PixelArt:
        """Alpha, palette, dither, outline and scale. An animation's frames share a `stillness`."""
        layout = self.layout(*drawn.size)
        if stillness is not None:
            stillness.begin_frame(drawn.size)
        cells = finish_cells(drawn.frames, layout, self.options, palette, stillness)
        left, top = margin_pixels(layout.columns[0]), margin_pixels(layout.rows[0])
        return PixelArt(
            enlarge(cells, layout, self.options.scale),
            None if palette is None else palette.colors,
            (-left, -top) if self.options.scale == "source" else (0, 0),
        )

    def complete(self, drawn: Drawn) -> PixelArt:
        """Finishes a picture in a palette fitted on it alone."""
        return self.finish(drawn, self.fit([drawn]))

    def still(self, image: Rgba, progress: Progress = quiet) -> PixelArt:
        return self.complete(self.draw(image, progress))

    def animate(
        self, decode: Callable[[], Iterable[Rgba]], count: int, progress: Progress = quiet
    ) -> Iterator[PixelArt]:
        """Streams the frames of an animation, on one grid and in one palette.

        `decode` gives its `count` frames from the start. It is called a second time if there are
        more than `SAMPLED_FRAMES`, and memory does not grow beyond that many frames' cells.
        """
        picked = set(np.linspace(0, count - 1, min(count, SAMPLED_FRAMES)).round().tolist())
        sampled: dict[int, Drawn] = {}
        steps, skipped = len(picked) + count, False
        with self.following():
            for index, image in enumerate(decode()):
                skipped |= index not in picked
                if index in picked:
                    sampled[index] = self.draw(image, part(progress, len(sampled), steps))
            palette, stillness = self.fit(sampled.values()), Stillness()
            for index, frame in enumerate(decode() if skipped else [None] * len(sampled)):
                if frame is not None and index not in sampled:
                    sampled[index] = self.draw(frame)
                art = self.finish(sampled.pop(index), palette, stillness)
                progress(min(1, (len(picked) + index + 1) / steps))
                yield art

    def _draw_frames(
        self, parts: Sequence[Rgba], grids: Sequence[Grid], progress: Progress
    ) -> tuple[Cells, ...]:
        model = self._model()

        def draw(index: int, progress: Progress = quiet) -> Cells:
            return draw_frame(parts[index], grids[index], model, progress, self._recent)

        frames = range(len(parts))
        if len(frames) > 1 and _FEW_CELLS <= grids[0].x.cells * grids[0].y.cells <= TILE**2:
            return tuple(in_threads(draw, frames, progress))
        return tuple(draw(index, part(progress, index, len(frames))) for index in frames)

    def _model(self) -> Model | None:
        if self.options.cell == 1:
            return None
        return load_model("pixelize", self.options.model_folder, self.options.device)
