"""The network's step: from a picture and its grid to one pixel a cell."""

from spritewright.arrays import Rgba
from spritewright.grid.axes import Grid
from spritewright.grid.network import TileCache, run_on_grid
from spritewright.grid.tiles import TILE
from spritewright.models.runtime import Model
from spritewright.pixelizer.symmetry import keep_symmetry
from spritewright.progress import Progress, quiet


def draw_cells(
    image: Rgba,
    grid: Grid,
    model: Model,
    tile: int = TILE,
    progress: Progress = quiet,
    recent: TileCache | None = None,
) -> Rgba:
    """One pixel for each cell of `grid`, drawn in tiles of at most `tile` cells a side."""
    drawn = run_on_grid(image, grid, model, tile=tile, progress=progress, recent=recent)
    return keep_symmetry(drawn, image, grid)
