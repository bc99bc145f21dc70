"""Colours a rule's sketches on their way to the pixelizer."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from PIL import Image

from spritewright.arrays import Rgba
from spritewright.formats.read import read_image
from spritewright.formats.svg import Svg
from spritewright.grid.layout import lay_out
from spritewright.options import PixelizeOptions
from spritewright.pixelizer.drawing import AnimationState, Drawn, Source, draw_picture, pixels_of
from spritewright.progress import Progress
from spritewright.sketching.composition import colorizer
from spritewright_pipeline.rules.recipe import Coloring

_SVG_FRAME = 512  # pixels: an SVG's frame is coloured at least this large, so thin lines close
_SVG_PIXELS = 2**24


class ColoringDraw:
    """A `Draw` that first colours every picture but the finished ones."""

    def __init__(self, coloring: Coloring) -> None:
        self._colorize = colorizer(coloring.options)
        self._finished = [read_image(path) for path in coloring.finished]

    def __call__(
        self,
        source: Source,
        options: PixelizeOptions,
        progress: Progress,
        state: AnimationState | None,
    ) -> Drawn:
        colored = self._colored(source, options)
        if colored is not source:  # `background` has served for the reference.
            options = options.updated({"background": "keep"})
        return draw_picture(colored, options, progress, state)

    def _colored(self, source: Source, options: PixelizeOptions) -> Source:
        if self._finished and self._is_finished(pixels_of(source)):
            return source
        paint = partial(self._paint, options=options)
        if isinstance(source, Svg):
            return _ColoredSvg(**vars(source), paint=paint, frames=options.sheet or (1, 1))
        return paint(pixels_of(source))

    def _is_finished(self, image: Rgba) -> bool:
        return any(np.array_equal(image, each) for each in self._finished)

    def _paint(self, sketch: Rgba, options: PixelizeOptions) -> Rgba:
        """Each frame of a sheet is a figure of its own."""
        painted = np.zeros_like(sketch)
        for column, row in lay_out(sketch.shape[1], sketch.shape[0], options).frames:
            painted[row.pixels, column.pixels] = self._colorize(sketch[row.pixels, column.pixels])
        return painted


@dataclass(frozen=True)
class _ColoredSvg(Svg):
    paint: Callable[[Rgba], Rgba]
    frames: tuple[int, int]

    def draw(self, size: tuple[int, int] | None = None) -> Rgba:
        (width, height), (across, down) = size or self.size, self.frames
        wanted = math.ceil(_SVG_FRAME / max(width / across, height / down))
        zoom = max(1, min(wanted, math.isqrt(_SVG_PIXELS // (width * height))))
        painted = self.paint(super().draw((width * zoom, height * zoom)))
        return np.asarray(Image.fromarray(painted).reduce(zoom))
