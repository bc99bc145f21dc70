"""Reads what options refer to: a palette by name or file, and the art that `like` names."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from spritewright.arrays import Colors
from spritewright.color.builtin import builtin_palette
from spritewright.color.codes import RGB, Tally, packed
from spritewright.errors import SpritewrightError
from spritewright.formats.failures import reading
from spritewright.formats.hashes import sha256_of_file
from spritewright.formats.read import read_image
from spritewright.options import PixelizeOptions
from spritewright.options.kinds import MAX_COLORS
from spritewright.palette.census import Census
from spritewright.palette.fit import fit_colors


def given_colors(options: PixelizeOptions) -> Colors | None:
    """The colours of `options.palette`, if it is set."""
    match options.palette:
        case None:
            return None
        case str(name):
            return builtin_palette(name)
        case Path() as path:
            from spritewright.formats.palettes import read_palette

            return read_palette(path)
        case colors:
            return np.array(colors, np.uint8)


def resolve_like(options: PixelizeOptions) -> PixelizeOptions:
    """`options` with `like` replaced by the cell size and palette that it stands for."""
    if options.like is None:
        return options
    path, found = Path(options.like), dict[str, object](like=None)
    digest = file_digest(path)
    has_grid = options.cell is not None or options.size is not None
    if not has_grid and (cell := _cell_of(path, digest, options.device)) > 1:
        found["cell"] = cell
    if options.colors is None and options.palette is None:
        found["palette"] = _colors_of(path, digest).tolist()
    return options.updated(found)


def file_digest(path: Path) -> str:
    with reading(path):
        return sha256_of_file(path)


# A preview asks at every change of a control. `digest` is in the keys, so that an edit is seen.
@lru_cache(maxsize=16)
def _cell_of(path: Path, digest: str, device: str) -> float:
    from spritewright.grid.finder import find_cell_size

    return find_cell_size(read_image(path), device)


@lru_cache(maxsize=16)
def _colors_of(path: Path, digest: str) -> Colors:
    from spritewright.formats.animated import read_animation

    animation, census = read_animation(path), Census()
    for pixels in (frame.pixels for frame in animation) if animation else [read_image(path)]:
        codes = packed(pixels)
        census += Census(details=Tally.of(codes[codes > RGB]))
    colors = census.details
    if not len(colors):
        raise SpritewrightError(f"{path}: it is wholly transparent, so like has no colours to take")
    # Art with more colours than a palette holds was blurred or saved as JPEG: its strays merge.
    return fit_colors(Census(details=colors), MAX_COLORS, may_drop_flats=False)
