"""Decides how large a cell is, and how many of them a canvas has."""

from typing import NamedTuple

from spritewright.errors import OptionError
from spritewright.grid.placing import Canvas
from spritewright.options.pixelize import DEFAULT_CELL, PixelizeOptions


class Scale(NamedTuple):
    cell: float
    """Source pixels along a cell's side."""
    room: tuple[int, int]
    """The columns and rows of a frame, without those of an outer outline."""


def scale_of(canvas: Canvas, options: PixelizeOptions) -> Scale:
    """Pictures that share `canvas` are all drawn at this scale."""
    options = options.without_outline() if canvas.is_opaque else options
    wide, high = canvas.width, canvas.height
    columns, rows = _room(options)
    if columns and rows:
        if options.fit == "cover":
            return Scale(min(wide / columns, high / rows), (columns, rows))
        # If the height fits once rounded, the width is filled.
        fills_width = round(columns * high / wide) <= rows
        return Scale(wide / columns if fills_width else high / rows, (columns, rows))
    if columns:
        return Scale(wide / columns, (columns, max(1, round(columns * high / wide))))
    cell = high / rows if rows else options.cell or DEFAULT_CELL
    return Scale(cell, (max(1, round(wide / cell)), max(1, round(high / cell))))


def outline_margins(options: PixelizeOptions) -> tuple[int, int]:
    """The cells that an outline adds on each side, along x and along y."""
    x, y = (int(options.outline == "outer" and not wrap) for wrap in options.wraps)
    return x, y


def _room(options: PixelizeOptions) -> list[int | None]:
    """The cells that `size` leaves for the picture itself, on each side that it names."""
    sides = options.size if isinstance(options.size, tuple) else (options.size, None)
    margins = outline_margins(options)
    room = [cells and cells - 2 * margin for cells, margin in zip(sides, margins, strict=True)]
    if any(cells is not None and cells < 1 for cells in room):
        raise OptionError("An outer outline takes 2 cells of the size: give a size of 3 or more.")
    return room
