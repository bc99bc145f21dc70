"""Enlarges cells to pixels. Every cell stays one colour."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Rgba
from spritewright.color.codes import packed, unpacked
from spritewright.grid.layout import Layout, Span, cell_at_pixels
from spritewright.grid.mesh import Mesh, Places, spread_cells


class FoundCells(NamedTuple):
    """Where the cells lay in a source of `size` (width, height), before they were read from it."""

    mesh: Mesh
    size: tuple[int, int]


def enlarge(cells: Rgba, layout: Layout, scale: int | str) -> Rgba:
    """`scale` is pixels per cell, or "source" to lay the cells back where they came from."""
    if scale == 1:
        return cells
    codes = packed(cells)
    if isinstance(scale, int):
        return unpacked(codes.repeat(scale, axis=1).repeat(scale, axis=0))
    columns = _at_source(layout.columns, layout.source[0], layout.spacing)
    rows = _at_source(layout.rows, layout.source[1], layout.spacing)
    return unpacked(np.pad(codes, (0, 1)).take(columns, 1).take(rows, 0))


def lay_back(cells: Rgba, found: FoundCells) -> tuple[Rgba, tuple[int, int]]:
    """`cells` where they were found, and how far left and up an outline makes them reach."""
    x, left, width = _widened(found.mesh.x, cells.shape[1], found.size[0])
    y, top, height = _widened(found.mesh.y, cells.shape[0], found.size[1])
    return spread_cells(cells, Mesh(x, y), width, height), (left, top)


def margin_pixels(span: Span) -> int:
    """How far an outer outline reaches beyond the source, at the source's scale."""
    return span.margin * max(1, round(span.axis.step))


def _widened(borders: Places, cells: int, pixels: int) -> tuple[Places, int, int]:
    """The borders, the margin and the length of an axis to which an outline has added cells."""
    added = (cells + 1 - len(borders)) // 2
    step = max(1, round(float(np.diff(borders).mean())))
    outer, margin = np.arange(added) * step, added * step
    inner = borders.clip(0, pixels) + margin
    return np.concatenate([outer, inner, inner[-1] + step + outer]), margin, pixels + 2 * margin


def _at_source(spans: tuple[Span, ...], pixels: int, spacing: tuple[int, int]) -> NDArray[np.intp]:
    """The cell of each output pixel, or -1 where none came from: trimmed, cropped, or a gap."""
    reach, (first, gap) = margin_pixels(spans[0]), spacing
    found = np.full(pixels + 2 * reach * len(spans), -1, np.intp)
    for index, span in enumerate(spans):
        crop = span.crop(span.last - span.first)
        cells = cell_at_pixels(span.axis, crop.stop - crop.start)
        cells = np.pad(cells, reach, constant_values=(-1, span.axis.cells))
        start = span.first + crop.start + 2 * reach * index
        found[start : start + len(cells)] = first + span.before + cells
        first += span.cells + gap
    return found
