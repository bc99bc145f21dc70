"""The costly step: draws one frame's cells, and notes what later stages need of its source."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Rgba
from spritewright.color.codes import Tally, unpacked, visible
from spritewright.grid.axes import Axis, Grid
from spritewright.grid.cores import free_cores
from spritewright.grid.layout import cell_at_pixels, pixel_at_cells
from spritewright.grid.margins import filled, find_margins
from spritewright.grid.neighbours import Wraps, bands
from spritewright.grid.network import TileCache, run_on_frames
from spritewright.grid.samples import Readings
from spritewright.grid.tiles import TileSpan
from spritewright.models.runtime import Model
from spritewright.palette.flats import even_colors
from spritewright.pixelizer.crowding import Crowd, amount_for, find_crowds
from spritewright.pixelizer.symmetry import Twins, copy_twins, find_twins
from spritewright.progress import Progress

_WORTH_A_THREAD = 2**17  # pixels


@dataclass(frozen=True, eq=False)
class Cells:
    """One frame at one pixel a cell, before any later stage."""

    grid: Grid
    drawn: Rgba
    means: Rgba
    """The source's mean over each cell."""
    peak_alpha: NDArray[np.uint8]
    """(height, width): the alpha of the most opaque source pixel in each cell."""
    even: Tally
    """The source's colours where it is even: see `flats.even_colors`."""
    copied: bool
    """The source had one colour a cell already, so there was nothing for a network to draw."""
    twins: Twins | None = None
    crowd: Crowd | None = None
    was_enlarged: bool = False
    """It is pixel art whose exact cells were read before it was drawn."""
    is_trimmed: bool = False
    """Its edges are those of the figure."""
    device: str = "cpu"
    """Where it was drawn, and so where the later graphs run."""

    @property
    def bytes(self) -> int:
        """About how much memory it takes."""
        return 9 * self.peak_alpha.size + (self.crowd.samples.nbytes if self.crowd else 0)

    @property
    def wraps(self) -> Wraps:
        return self.grid.y.wrap, self.grid.x.wrap

    @property
    def step(self) -> float:
        """Source pixels along a cell's side."""
        return max(1.0, min(self.grid.x.step, self.grid.y.step))


def copy_frame(image: Rgba, grid: Grid) -> Cells:
    """Each cell takes the pixel at its centre."""
    centres = _centres(image, grid)
    return Cells(grid, centres, centres, centres[..., 3], _even(image, grid), copied=True)


def draw_stack(
    frames: Rgba,
    grid: Grid,
    model: Model,
    simplify: float,
    progress: Progress,
    recent: TileCache | None = None,
) -> list[Cells]:
    """Frames that share a grid. The higher `simplify` is, the more cells count as crowded."""
    shape, amount = (len(frames), grid.y.cells, grid.x.cells), amount_for(grid, simplify)
    # A `paper` network sees the whole picture, and a GPU pays more for a new shape than it saves.
    can_skip = model.manifest.input == "samples" and model.device == "cpu"
    margins = find_margins(frames, grid, model.halo) if can_skip else None
    means = filled(margins, *shape)
    peaks = means[..., 3].copy()
    crowds: list[list[Crowd]] = []

    def note(readings: Readings, rows: TileSpan, columns: TileSpan) -> None:
        kept, place = (rows.within(1), columns.within(1)), (rows.placed(1), columns.placed(1))
        means[:, *place], peaks[:, *place] = readings.means[:, *kept], readings.peak_alpha[:, *kept]
        if simplify:
            found = find_crowds(readings.samples, amount, kept, readings.is_opaque)
            crowds.append([each.moved(rows.shown.start, columns.shown.start) for each in found])

    with ThreadPoolExecutor(1) as aside:
        is_large = frames[0, ..., 0].size > _WORTH_A_THREAD and free_cores() > 1
        evens = (aside.map if is_large else map)(partial(_even, grid=grid), frames)
        drawn = run_on_frames(frames, grid, model, 1, None, progress, recent, note, margins)
        cells = []
        for n, even in enumerate(evens):
            twins = find_twins(frames[n], grid, means[n], drawn[n])
            crowd = Crowd.joined(tile[n] for tile in crowds) if crowds else None
            own = copy_twins(drawn[n], twins), means[n], peaks[n]
            cells.append(Cells(grid, *own, even, False, twins, crowd, device=model.device))
    return cells


def _even(image: Rgba, grid: Grid) -> Tally:
    return even_colors(image, max(1, grid.x.step * grid.y.step))


def _centres(image: Rgba, grid: Grid) -> Rgba:
    rows = pixel_at_cells(grid.y, image.shape[0])
    columns = pixel_at_cells(grid.x, image.shape[1])
    centres = np.empty((len(rows), len(columns)), np.uint32)
    for part in bands(len(rows), image.shape[1]):
        centres[part] = visible(image[rows[part]]).take(columns, axis=1)
    return unpacked(centres)


def is_on_grid(image: Rgba, grid: Grid) -> bool:
    """Whether every cell is of one colour, as in pixel art that was saved enlarged."""
    if max(grid.x.step, grid.y.step) <= 1:
        return True
    centre_rows, centre_columns = map(_own_centres, (grid.y, grid.x), image.shape)
    # A few rows settle it for nearly every other picture.
    for band in (slice(None, None, 61), *bands(*image.shape[:2])):
        expected = visible(image[centre_rows[band]]).take(centre_columns, axis=1)
        if not np.array_equal(visible(image[band]), expected):
            return False
    return True


@lru_cache(maxsize=16)
def _own_centres(axis: Axis, pixels: int) -> NDArray[np.intp]:
    """For each pixel, the one at the centre of its cell."""
    return pixel_at_cells(axis, pixels)[cell_at_pixels(axis, pixels)]
