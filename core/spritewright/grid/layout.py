"""Lays cells on a picture: how many there are, where they lie, and what surrounds them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spritewright.errors import OptionError
from spritewright.grid.axes import Axis, Grid
from spritewright.grid.placing import Canvas, Placement, Range, shared_canvas
from spritewright.grid.scaling import Scale, outline_margins, scale_of
from spritewright.grid.sheets import Sheet, spacing_in_cells
from spritewright.options import PixelizeOptions

MAX_OUTPUT_PIXELS = 20_000**2

MAX_SIZE_CELLS = 4096**2
"""What `size` may ask of a picture with fewer pixels than that, over all frames of a sheet."""

_SLACK = 1e-6  # cells: a half must round alike, whatever the arithmetic that led to it


@dataclass(frozen=True)
class Span:
    """One column or row of a sheet, or a whole axis of any other picture.

    It has source pixels `first` to `last`, and `axis` covers them, or the part that is `shown`.
    The result has `before` and `after` clear cells beside those, of which `margin` on each side
    are there for an outer outline.
    """

    first: int
    last: int
    axis: Axis
    before: int = 0
    after: int = 0
    margin: int = 0
    shown: Range | None = None

    @property
    def cells(self) -> int:
        return self.before + self.axis.cells + self.after

    @property
    def pixels(self) -> slice:
        return slice(self.first, self.last)

    def crop(self, pixels: int, zoom: float = 1) -> slice:
        """What `axis` covers of a frame that was drawn at `zoom`, and has that many `pixels`."""
        if self.shown is None:
            return slice(0, pixels)
        return _crop(self.shown, pixels, zoom)


@dataclass(frozen=True)
class Layout:
    """The cells of a picture or a sheet."""

    columns: tuple[Span, ...]
    rows: tuple[Span, ...]
    source: tuple[int, int]
    """The source's width and height."""
    spacing: tuple[int, int] = (0, 0)
    """The clear cells around a sheet's frames, and between them."""

    @property
    def frames(self) -> list[tuple[Span, Span]]:
        """The column and row of each frame, in reading order."""
        return [(column, row) for row in self.rows for column in self.columns]

    @property
    def size(self) -> tuple[int, int]:
        """The result's width and height in cells."""
        margin, gap = self.spacing
        width, height = (
            sum(span.cells + gap for span in spans) - gap + 2 * margin
            for spans in (self.columns, self.rows)
        )
        return width, height

    @property
    def grids(self) -> tuple[Grid, ...]:
        return tuple(Grid(column.axis, row.axis) for column, row in self.frames)


def lay_out(
    width: int, height: int, options: PixelizeOptions, placement: Placement | None = None
) -> Layout:
    """Where `options` put the cells on a picture of that many pixels.

    Trimming and sharing a canvas need its `placement`.
    """
    sheet = Sheet.of(width, height, options)
    canvas = Canvas(*sheet.frame)
    counted = shown = (0.0, canvas.width), (0.0, canvas.height)
    is_tight = placement is not None and placement.is_tight(options)
    if placement and is_tight:
        own = placement.canvas or shared_canvas([placement.extent], options)
        canvas = Canvas(own.width, own.height)  # `options` say whether there is an outline.
        counted, shown = placement.extent.counted(options), placement.extent.shown(options)
    scale, margins = scale_of(canvas, options), outline_margins(options)

    def spans(side: int, frames: tuple[slice, ...]) -> Iterator[Span]:
        wrap, margin = options.wraps[side], margins[side]
        if not (options.size or options.sheet or wrap or is_tight):
            pixels = frames[0].stop
            axis = _ruled(pixels, scale.cell, options.origin[side])
            yield Span(0, pixels, axis, margin, margin, margin)
            return
        part, before, cells = _placed(counted[side], shown[side], scale, side, options.pivot[side])
        after = scale.room[side] - before - cells
        if wrap and (before or after or part != shown[side]):
            raise _broken_tile(sheet.frame, is_cropped=part != shown[side])
        kept = None if part == (0, sheet.frame[side]) else part
        for frame in frames:
            pixels = frame.stop - frame.start
            crop = _crop(kept or (0, pixels), pixels)
            axis = Axis(cells, (crop.stop - crop.start) / cells, wrap=wrap)
            yield Span(frame.start, frame.stop, axis, before + margin, after + margin, margin, kept)

    columns, rows = tuple(spans(0, sheet.columns)), tuple(spans(1, sheet.rows))
    layout = Layout(columns, rows, (width, height), spacing_in_cells(options, scale.cell))
    if options.size:
        _check_cells(layout, width * height)
    _check_result(layout, options.scale)
    return layout


def cell_at_pixels(axis: Axis, pixels: int) -> NDArray[np.intp]:
    """The cell in which the centre of each of the first `pixels` source pixels lies."""
    cells = (np.arange(pixels) + 0.5 - axis.start) / axis.step
    return cells.astype(np.intp).clip(0, axis.cells - 1)


def pixel_at_cells(axis: Axis, pixels: int) -> NDArray[np.intp]:
    """The source pixel at the centre of each cell."""
    centres = axis.start + (np.arange(axis.cells) + 0.5) * axis.step
    return centres.astype(np.intp).clip(0, pixels - 1)


def _ruled(pixels: int, cell: float, origin: int) -> Axis:
    """Cells of exactly the size asked, with a corner at `origin`, over every pixel."""
    start = 0.0 - (-origin % cell)
    # Rounding first, as 21 / 1.4 is a little over 15 in floating point.
    return Axis(math.ceil(round((pixels - start) / cell, 6)), cell, start)


def _placed(
    counted: Range, shown: Range, scale: Scale, side: int, pivot: float
) -> tuple[Range, int, int]:
    """Along one side: the part of `shown` that has room, the cells before it, and its own cells.

    `counted` lies at the anchor. `shown` lies within it and gets whole cells, so that its ends,
    such as feet, fall on the borders between cells.
    """
    cell, room = scale.cell, scale.room[side]
    length = (counted[1] - counted[0]) / cell
    edge = counted[0] - (room - length) * pivot * cell  # of the canvas, in the source's pixels
    if length > room + 0.5 + _SLACK:
        low, high = max(shown[0], edge), min(shown[1], edge + room * cell)
        shown = (low, high) if high > low else (edge, edge + room * cell)
    length = (shown[1] - shown[0]) / cell
    cells = min(max(1, round(length)), room)
    before = math.ceil((shown[0] - edge) / cell + (length - cells) * pivot - 0.5 - _SLACK)
    return shown, min(max(before, 0), room - cells), cells


def _crop(shown: Range, pixels: int, zoom: float = 1) -> slice:
    """At least one of a frame's `pixels`."""
    first = min(math.floor(shown[0] * zoom + 0.5), pixels - 1)
    return slice(first, min(max(math.floor(shown[1] * zoom + 0.5), first + 1), pixels))


def _broken_tile(frame: tuple[float, float], is_cropped: bool) -> OptionError:
    harm = "crop" if is_cropped else "leave a gap in"
    return OptionError(
        f"That size would {harm} a seamless tile of {frame[0]:g}x{frame[1]:g} pixels: "
        "give a size of the same proportions, or the width alone."
    )


def _check_cells(layout: Layout, source_pixels: int) -> None:
    width, height = layout.size
    if width * height > max(MAX_SIZE_CELLS, source_pixels):
        raise OptionError(
            f"That size makes {width}x{height} cells, past the limit of {MAX_SIZE_CELLS:,} in all: "
            "size counts cells, so give a smaller one, and enlarge the result with scale."
        )


def _check_result(layout: Layout, scale: int | str) -> None:
    width, height = (side * (scale if isinstance(scale, int) else 1) for side in layout.size)
    if width * height > MAX_OUTPUT_PIXELS:
        raise OptionError(
            f"The result would be {width}x{height} pixels, past the limit of "
            f"{MAX_OUTPUT_PIXELS:,} in all: give a smaller scale or size."
        )
