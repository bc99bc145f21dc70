"""Enlarges cells to pixels. Every cell stays one colour."""

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Rgba
from spritewright.color.codes import packed, unpacked
from spritewright.grid.layout import Layout, Span, cell_at_pixels


def enlarge(cells: Rgba, layout: Layout, scale: int | str) -> Rgba:
    """`scale` is pixels per cell, or "source" to lay the cells back where they came from."""
    if scale == 1:
        return cells
    codes = packed(cells)
    if isinstance(scale, int):
        return unpacked(codes.repeat(scale, axis=1).repeat(scale, axis=0))
    return unpacked(codes.take(_at_source(layout.columns), 1).take(_at_source(layout.rows), 0))


def margin_pixels(span: Span) -> int:
    """How far an outer outline reaches beyond the source, at the source's scale."""
    return span.margin * max(1, round(span.axis.step))


def _at_source(spans: tuple[Span, ...]) -> NDArray[np.intp]:
    """The cell of each output pixel."""
    parts, first = [], 0
    for span in spans:
        cells = cell_at_pixels(span.axis, span.last - span.first)
        beyond = (-1, span.axis.cells)
        parts.append(
            first + span.before + np.pad(cells, margin_pixels(span), constant_values=beyond)
        )
        first += span.cells
    return np.concatenate(parts)
