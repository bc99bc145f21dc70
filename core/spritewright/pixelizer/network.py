"""The network's step: from a picture and its grid to one pixel a cell."""

from typing import TypeAlias

import numpy as np

from spritewright.arrays import Rgba
from spritewright.color.codes import RGB, packed
from spritewright.grid.axes import Grid
from spritewright.grid.samples import SIDE, Samples, sample_cells
from spritewright.grid.tiles import TILE, run_tiled, spans
from spritewright.grid.untiled import draw_whole
from spritewright.models.runtime import Model
from spritewright.pixelizer.symmetry import keep_symmetry
from spritewright.progress import Progress, quiet

Recent: TypeAlias = dict[Grid, tuple[Samples, Rgba]]
"""What the network last saw and drew in each tile, so that an animation's still parts are free."""


def draw_cells(
    image: Rgba,
    grid: Grid,
    model: Model,
    tile: int = TILE,
    progress: Progress = quiet,
    recent: Recent | None = None,
) -> Rgba:
    """One pixel for each cell of `grid`, drawn in tiles of at most `tile` cells a side."""
    cell, halo = (grid.x.step + grid.y.step) / 2, model.manifest.halo
    if not model.manifest.tileable:
        # Whole cell sizes that have a code run at the picture's own resolution, as published.
        per_cell = int(model.manifest.code_name(cell) or SIDE)
        return keep_symmetry(draw_whole(image, grid, per_cell, model), image, grid)

    def draw(rows: range, columns: range) -> Rgba:
        part = Grid(grid.x.part(columns), grid.y.part(rows))
        samples = sample_cells(image, part)
        if recent and part in recent and np.array_equal((last := recent[part])[0], samples):
            return last[1]
        cells = _draw_tile(samples, model, cell)
        if recent is not None:
            recent[part] = samples, cells
        return cells

    rows, columns = (spans(axis.cells, halo, axis.wrap, tile) for axis in (grid.y, grid.x))
    return keep_symmetry(run_tiled(draw, rows, columns, progress=progress), image, grid)


def _draw_tile(samples: Samples, model: Model, cell: float) -> Rgba:
    """The network only blends the colours that it sees, so a plain or clear tile can skip it."""
    codes = packed(samples)
    if (most := codes.max()) <= RGB:
        return np.zeros_like(samples[:, :, 0])
    cells: Rgba = samples[:, :, 0] if codes.min() == most else model.run(samples[None], cell)[0]
    return cells
