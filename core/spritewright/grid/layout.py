"""Lays cells on a picture: how many there are, where they lie, and what surrounds them."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from spritewright.errors import OptionError
from spritewright.grid.axes import Axis, Grid
from spritewright.options.pixelize import DEFAULT_CELL, PixelizeOptions

MAX_OUTPUT_PIXELS = 20_000**2

MAX_SHEET_FRAMES = 128**2
"""A tile set of 2048x2048 pixels in tiles of 16. Each frame costs time, however small it is."""

MAX_SIZE_CELLS = 4096**2
"""What `size` may ask of a picture with fewer pixels than that, over all frames of a sheet."""


@dataclass(frozen=True)
class Span:
    """One column or row of a sheet, or a whole axis of any other picture.

    `axis` covers source pixels `first` to `last`. The result has `before` and `after` clear cells
    beside those, of which `margin` on each side are there for an outer outline.
    """

    first: int
    last: int
    axis: Axis
    before: int = 0
    after: int = 0
    margin: int = 0

    @property
    def cells(self) -> int:
        return self.before + self.axis.cells + self.after

    @property
    def pixels(self) -> slice:
        return slice(self.first, self.last)


@dataclass(frozen=True)
class Layout:
    """The cells of a picture or a sheet."""

    columns: tuple[Span, ...]
    rows: tuple[Span, ...]

    @property
    def frames(self) -> list[tuple[Span, Span]]:
        """The column and row of each frame, in reading order."""
        return [(column, row) for row in self.rows for column in self.columns]

    @property
    def size(self) -> tuple[int, int]:
        """The result's width and height in cells."""
        return sum(span.cells for span in self.columns), sum(span.cells for span in self.rows)

    @property
    def grids(self) -> tuple[Grid, ...]:
        return tuple(Grid(column.axis, row.axis) for column, row in self.frames)


def lay_out(width: int, height: int, options: PixelizeOptions) -> Layout:
    """Where `options` put the cells on a picture of that many pixels."""
    across, down = options.sheet or (1, 1)
    _check_sheet(across, down, width, height)
    frame = (width / across, height / down)
    wraps = options.wraps
    margins = [int(options.outline == "outer" and not wrap) for wrap in wraps]
    cell = options.cell or DEFAULT_CELL
    room = _room(frame, margins, options.size) if options.size else None
    if room:
        cell = max(extent / cells for extent, cells in zip(frame, room, strict=True))
        if round(room[0] * frame[1] / frame[0]) <= room[1]:
            # The height fits once rounded, so the width is filled.
            cell = frame[0] / room[0]

    def spans(side: int, pixels: int, frames: int) -> tuple[Span, ...]:
        whole = max(1, round(frame[side] / cell))
        spare = room[side] - whole if room else 0
        if spare and wraps[side]:
            raise _gap_in_tile(frame)
        margin, found = margins[side], []
        for first, last in pairwise(round(frame[side] * n) for n in range(frames + 1)):
            if room or options.sheet or wraps[side]:
                axis = Axis(whole, (last - first) / whole, wrap=wraps[side])
            else:
                axis = _ruled(pixels, cell, options.origin[side])
            before, after = spare // 2 + margin, spare - spare // 2 + margin
            found.append(Span(first, last, axis, before, after, margin))
        return tuple(found)

    layout = Layout(spans(0, width, across), spans(1, height, down))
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


def _room(frame: tuple[float, float], margins: list[int], size: int | tuple[int, int]) -> list[int]:
    """The cells that `size` leaves for the picture itself."""
    sides = [size] if isinstance(size, int) else size
    room = [cells - 2 * margin for cells, margin in zip(sides, margins, strict=False)]
    if min(room) < 1:
        raise OptionError("An outer outline takes 2 cells of the size: give a size of 3 or more.")
    if len(room) == 1:
        room.append(max(1, round(room[0] * frame[1] / frame[0])))
    return room


def _gap_in_tile(frame: tuple[float, float]) -> OptionError:
    return OptionError(
        f"That size would leave a gap in a seamless tile of {frame[0]:g}x{frame[1]:g} pixels: "
        "give a size of the same proportions, or the width alone."
    )


def _check_sheet(across: int, down: int, width: int, height: int) -> None:
    if across > width or down > height:
        flaw = f"does not fit in {width}x{height} pixels"
    elif across * down > MAX_SHEET_FRAMES:
        flaw = f"is past the limit of {MAX_SHEET_FRAMES:,} frames"
    else:
        return
    raise OptionError(
        f"A sheet of {across}x{down} frames {flaw}: "
        "give sheet as columns x rows, not as a frame's size."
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
