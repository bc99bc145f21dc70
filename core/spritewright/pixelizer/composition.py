"""Composes the stages, over arrays: `draw` runs the network, `fit` and `finish` do the rest.

They can be called apart. A preview keeps a `Drawn` and finishes it again under new options; a
video fits a palette on sampled frames and then streams; a project fits one on many pictures.
"""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from spritewright.arrays import Colors, Rgba
from spritewright.grid.axes import Grid
from spritewright.grid.layout import Layout, lay_out
from spritewright.grid.tiles import TILE, in_threads
from spritewright.models.runtime import Model, load_model
from spritewright.options import PixelizeOptions
from spritewright.palette.mapping import Palette
from spritewright.palette.scout import Scout
from spritewright.pixelizer.cells import Cells, draw_frame
from spritewright.pixelizer.finish import finish_cells
from spritewright.pixelizer.network import Recent
from spritewright.pixelizer.palette_choice import choose_palette
from spritewright.pixelizer.references import given_colors, resolve_like
from spritewright.pixelizer.scale import enlarge, margin_pixels
from spritewright.pixelizer.stillness import Stillness
from spritewright.progress import Progress, part, quiet

if TYPE_CHECKING:
    from spritewright.formats.svg import Drawing as Svg

SAMPLED_FRAMES = 48
"""A palette is fitted on this many evenly spaced frames, and on each other with a new colour."""

_HELD_CELLS = 2**23
"""Of those others' drawings, so many are kept for the second pass: some 75 MB."""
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

    def sample(
        self,
        frames: Iterable[Any],
        count: int,
        progress: Progress = quiet,
        read: Callable[[Any], Rgba] = np.asarray,
    ) -> Iterator[Drawn | None]:
        """For each of `count` frames, its drawing if their palette needs it, and otherwise None.

        A frame is whatever `draw` takes, and `read` gives its pixels.
        """
        picked, scout = _evenly_spaced(count), Scout()
        is_scouting = count > SAMPLED_FRAMES and self.options.colors != "all"
        for index, frame in enumerate(frames):
            share = part(progress, index, count) if index < count else quiet
            is_needed = index in picked or not is_scouting
            if is_scouting:
                image = read(frame)
                grid = self.layout(image.shape[1], image.shape[0]).grids[0]
                is_needed = scout.admit(image, max(1, grid.x.step * grid.y.step), is_needed)
            yield self.draw(frame, share) if is_needed else None
            share(1)

    def animate(
        self,
        decode: Callable[[], Iterable[Any]],
        count: int,
        progress: Progress = quiet,
        read: Callable[[Any], Rgba] = np.asarray,
    ) -> Iterator[PixelArt]:
        """Streams the frames of an animation, on one grid and in one palette.

        `decode` gives its `count` frames from the start, as `sample` takes them. It may be called
        a second time if there are more than `SAMPLED_FRAMES`. Memory does not grow with `count`.
        """
        picked, held = _evenly_spaced(count), dict[int, Drawn]()
        first_pass = len(picked) / max(1, len(picked) + count)
        is_all_held = True

        def drawings() -> Iterator[Drawn]:
            nonlocal is_all_held
            room = _HELD_CELLS
            samples = self.sample(decode(), count, lambda done: progress(done * first_pass), read)
            for index, drawn in enumerate(samples):
                if drawn is not None:
                    if index not in picked:
                        room -= sum(cells.peak_alpha.size for cells in drawn.frames)
                    if index in picked or room >= 0:
                        held[index] = drawn
                    yield drawn
                is_all_held &= index in held

        with self.following():
            stream = drawings()
            palette, stillness = self.fit(stream), Stillness()
            deque(stream, maxlen=0)  # To keep every colour, `fit` reads none.
            frames: Iterable[Any] = [None] * len(held) if is_all_held else decode()
            for index, frame in enumerate(frames):
                art = self.finish(held.pop(index, None) or self.draw(frame), palette, stillness)
                progress(min(1, (len(picked) + index + 1) / max(1, len(picked) + count)))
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


def _evenly_spaced(count: int) -> set[int]:
    return {round(place) for place in np.linspace(0, count - 1, min(count, SAMPLED_FRAMES))}
