"""Gets a picture's frames ready for the network: cut from their sheet, cleared, and placed."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from spritewright.arrays import Rgba
from spritewright.grid.axes import Grid
from spritewright.grid.layout import Layout, lay_out
from spritewright.grid.placing import Extent, Placement, aligned, find_figure
from spritewright.grid.sheets import Sheet, join_frames
from spritewright.options import PixelizeOptions
from spritewright.pixelizer.outline import has_silhouette

if TYPE_CHECKING:
    from spritewright.formats.svg import Svg
    from spritewright.pixelizer.drawing import AnimationState

_SVG_PIXELS = 2**24
_SVG_STEP = 8  # pixels to a cell, where there is room for them
_MEASURED_SIDE = 1024  # of an SVG's frame, in pixels


@dataclass(frozen=True, eq=False)
class Frames:
    """Those of a picture of `size`, drawn at `zoom` times that, and without their backdrop."""

    parts: list[Rgba]
    size: tuple[int, int]
    zoom: float = 1

    @property
    def is_opaque(self) -> bool:
        return not any(map(has_silhouette, self.parts))

    def measure(self, options: PixelizeOptions) -> Extent:
        return Extent(self.size, find_figure(self.parts, options.alpha, self.zoom), self.is_opaque)

    def on_grids(
        self, layout: Layout, size: tuple[int, int], options: PixelizeOptions
    ) -> tuple[list[Rgba], list[Grid]]:
        """What shows of each in the `layout` of a picture of `size`, and its cells."""
        parts, grids = [], []
        for part, (column, row) in zip(self.parts, layout.frames, strict=True):
            part = aligned(part, self.size, size, options.pivot, self.zoom)
            part = part[row.crop(len(part), self.zoom), column.crop(part.shape[1], self.zoom)]
            x, y = column.axis, row.axis
            if self.zoom != 1:
                x, y = (
                    replace(x, step=part.shape[1] / x.cells),
                    replace(y, step=len(part) / y.cells),
                )
            parts.append(part)
            grids.append(Grid(x, y))
        return parts, grids


def bitmap_frames(image: Rgba, options: PixelizeOptions, state: "AnimationState") -> Frames:
    size = image.shape[1], image.shape[0]
    return Frames(_cleared(image, Sheet.of(*size, options).cut(image), options, state), size)


def svg_frames_to_measure(svg: "Svg", options: PixelizeOptions, state: "AnimationState") -> Frames:
    return _zoomed(svg, _MEASURED_SIDE / max(Sheet.of(*svg.size, options).frame), options, state)


def svg_frames(
    svg: "Svg", options: PixelizeOptions, placement: Placement | None, state: "AnimationState"
) -> tuple[list[Rgba], list[Grid]]:
    """As `Frames.on_grids`, for an SVG that is drawn as large as its cells need."""
    size = placement.extent.size if placement else svg.size
    layout = lay_out(*size, options, placement)
    grid, across, down = layout.grids[0], len(layout.columns), len(layout.rows)
    if placement or any(options.spacing) or options.fit == "cover":
        zoom = _SVG_STEP / min(grid.x.step, grid.y.step)
        return _zoomed(svg, zoom, options, state, 4 * math.prod(layout.size)).on_grids(
            layout, size, options
        )
    # All of the page shows, so its pixels can lie exactly on the cells.
    width, height = grid.x.cells * across, grid.y.cells * down
    step = next((step for step in (_SVG_STEP, 4) if width * height * step**2 <= _SVG_PIXELS), 2)
    image = svg.draw((width * step, height * step))
    parts = [frame for row in np.vsplit(image, down) for frame in np.hsplit(row, across)]
    parts = _cleared(image, parts, options, state)
    return parts, [Grid(replace(grid.x, step=step), replace(grid.y, step=step))] * len(parts)


def _zoomed(
    svg: "Svg", zoom: float, options: PixelizeOptions, state: "AnimationState", needed: int = 0
) -> Frames:
    """`zoom` is lowered if the page would have too many pixels, and more than are `needed`."""
    zoom = min(zoom, math.sqrt(max(_SVG_PIXELS, needed) / math.prod(svg.size)))
    zoom = max(zoom, 2 / min(Sheet.of(*svg.size, options).frame))
    image = svg.draw((round(svg.size[0] * zoom), round(svg.size[1] * zoom)))
    parts = Sheet.of(*svg.size, options, zoom).cut(image)
    return Frames(_cleared(image, parts, options, state), svg.size, zoom)


def _cleared(
    image: Rgba, parts: list[Rgba], options: PixelizeOptions, state: "AnimationState"
) -> list[Rgba]:
    """The `parts` of `image`, which are its frames, without their backdrop."""
    if options.background == "keep":
        return parts
    if state.remover is None:
        from spritewright.background import BackgroundRemover

        state.remover = BackgroundRemover(options.background, None if options.cell == 1 else True)
    if len(parts) > 1:
        # Margins and gaps are often of another colour than the backdrop.
        across = options.sheet[0] if options.sheet else 1
        state.remover.study(join_frames(parts, across) if any(options.spacing) else image)
    return [state.remover.clear(frame) for frame in parts]
