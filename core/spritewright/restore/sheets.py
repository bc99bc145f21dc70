"""Takes a sheet of pixel art apart, and puts what became of its frames back."""

from collections.abc import Sequence

import numpy as np

from spritewright.arrays import Rgba
from spritewright.errors import OptionError
from spritewright.grid.mesh import Mesh, Places
from spritewright.grid.sheets import Sheet, join_frames
from spritewright.options.sheet import SheetOptions


def closed_up(art: Rgba, options: SheetOptions) -> Rgba:
    """Without its margin and gaps, which need not be whole cells, and would hide the grid."""
    if not any(options.spacing):
        return art
    sheet = _sheet_of(art, options)
    return join_frames(sheet.cut(art), len(sheet.columns))


def opened_up(closed: Rgba, art: Rgba, options: SheetOptions) -> Rgba:
    """The inverse of `closed_up`, with the margin and the gaps of `art`."""
    if not any(options.spacing):
        return closed
    sheet, opened = _sheet_of(art, options), art.copy()
    rows, columns = (np.r_[tuple(cuts)] for cuts in (sheet.rows, sheet.columns))
    opened[np.ix_(rows, columns)] = closed
    return opened


def frames_of_cells(cells: Rgba, mesh: Mesh, closed: Rgba, options: SheetOptions) -> list[Rgba]:
    """The `cells` of each frame in reading order. `mesh` is where they lie in `closed`."""
    if not options.sheet:
        return [cells]
    sheet = _sheet_of(closed, SheetOptions(sheet=options.sheet))
    rows, columns = _borders(sheet.rows, mesh.y), _borders(sheet.columns, mesh.x)
    frames = [frame for row in np.vsplit(cells, rows) for frame in np.hsplit(row, columns)]
    if not all(frame.size for frame in frames):
        raise OptionError(
            "A sheet of {}x{} frames does not fit in {}x{} cells: give sheet as columns x rows, "
            "not as a frame's size.".format(*options.sheet, *mesh.size)
        )
    return frames


def _sheet_of(art: Rgba, options: SheetOptions) -> Sheet:
    return Sheet.of(art.shape[1], art.shape[0], options)


def _borders(frames: Sequence[slice], borders: Places) -> list[int]:
    """The cell at which each frame but the first begins."""
    return [int(np.abs(borders - frame.start).argmin()) for frame in frames[1:]]
