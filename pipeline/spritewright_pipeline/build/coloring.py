"""Colours a rule's sketches on their way to the pixelizer."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PIL import Image

from spritewright.arrays import Rgba
from spritewright.formats.read import read_image
from spritewright.formats.svg import Drawing
from spritewright.options import PixelizeOptions
from spritewright.pixelizer import Drawn, Pixelizer
from spritewright.progress import Progress, quiet
from spritewright.sketching.public import colorizer
from spritewright_pipeline.rules.recipe import Coloring

_SVG_FRAME = 512  # pixels: an SVG's frame is coloured at least this large, so thin lines close
_SVG_PIXELS = 2**24


class ColoringPixelizer(Pixelizer):
    def __init__(self, options: PixelizeOptions, coloring: Coloring) -> None:
        super().__init__(options)
        self._plain, self._colorize = Pixelizer(options), colorizer(coloring.options)
        self._finished = [read_image(path) for path in coloring.finished]

    def draw(self, image: Rgba, progress: Progress = quiet) -> Drawn:
        return self._plain.draw(image if self._is_finished(image) else self._paint(image), progress)

    def draw_svg(self, svg: Drawing, progress: Progress = quiet) -> Drawn:
        if not (self._finished and self._is_finished(svg.draw())):
            frames = self.options.sheet or (1, 1)
            svg = _ColoredSvg(**vars(svg), paint=self._paint, frames=frames)
        return self._plain.draw_svg(svg, progress)

    def _is_finished(self, image: Rgba) -> bool:
        return any(np.array_equal(image, each) for each in self._finished)

    def _paint(self, sketch: Rgba) -> Rgba:
        """Each frame of a sheet is a figure of its own."""
        painted = np.zeros_like(sketch)
        for column, row in self.layout(sketch.shape[1], sketch.shape[0]).frames:
            painted[row.pixels, column.pixels] = self._colorize(sketch[row.pixels, column.pixels])
        return painted


@dataclass(frozen=True)
class _ColoredSvg(Drawing):
    paint: Callable[[Rgba], Rgba]
    frames: tuple[int, int]

    def draw(self, size: tuple[int, int] | None = None) -> Rgba:
        (width, height), (across, down) = size or self.size, self.frames
        wanted = math.ceil(_SVG_FRAME / max(width / across, height / down))
        zoom = max(1, min(wanted, math.isqrt(_SVG_PIXELS // (width * height))))
        painted = self.paint(super().draw((width * zoom, height * zoom)))
        return np.asarray(Image.fromarray(painted).reduce(zoom))
