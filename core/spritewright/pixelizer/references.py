"""Reads what options refer to: a palette in any form, and the art that `like` names."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np

from spritewright.arrays import Colors, Rgba
from spritewright.color.builtin import builtin_palette
from spritewright.color.codes import RGB, Tally, packed
from spritewright.errors import OptionError, SpritewrightError
from spritewright.formats.failures import blaming, reading
from spritewright.formats.hashes import sha256_of_file
from spritewright.formats.read import read_image
from spritewright.options import PixelizeOptions
from spritewright.options.kinds import MAX_COLORS
from spritewright.palette.census import Census
from spritewright.palette.fit import fit_colors

if TYPE_CHECKING:
    from spritewright.formats.inputs import Picture


def given_colors(options: PixelizeOptions) -> Colors | None:
    """The colours of `options.palette`, if it is set."""
    match options.palette:
        case None:
            return None
        case str(name):
            return builtin_palette(name)
        case tuple(colors):
            return np.array(colors, np.uint8)
        case picture:
            return _palette_of(cast("Picture", picture))


def _palette_of(picture: "Picture") -> Colors:
    from spritewright.formats.inputs import on_disk, to_pixels
    from spritewright.formats.palettes import read_palette, swatches

    with on_disk(picture) as path:
        if path:
            return read_palette(path)
    with _blaming_option("palette"):
        return swatches.colors_of(to_pixels(picture))


def resolve_like(options: PixelizeOptions) -> PixelizeOptions:
    """`options` with `like` replaced by the cell size and palette that it stands for."""
    if options.like is None:
        return options
    from spritewright.formats.inputs import on_disk, to_pixels

    found = dict[str, object](like=None)
    with on_disk(options.like) as path:
        if path:
            digest = file_digest(path)
            cell, colors = partial(_cell_of, path, digest), partial(_colors_of, path, digest)
        else:
            with _blaming_option("like"):
                pixels = to_pixels(options.like)
            cell, colors = partial(_cell_in, pixels), partial(_colors_in, [pixels])
        if options.cell is None and options.size is None and (size := cell(options.device)) > 1:
            found["cell"] = size
        if options.colors is None and options.palette is None:
            with blaming(path) if path else _blaming_option("like"):
                found["palette"] = colors().tolist()
    return options.updated(found)


@contextmanager
def _blaming_option(name: str) -> Iterator[None]:
    """A picture in memory has no name, and its faults must not be taken for the input's."""
    try:
        yield
    except SpritewrightError as error:
        raise OptionError(f"Option {name}: {error}") from error


def file_digest(path: Path) -> str:
    with reading(path):
        return sha256_of_file(path)


# A preview asks at every change of a control. `digest` is in the keys, so that an edit is seen.
@lru_cache(maxsize=16)
def _cell_of(path: Path, digest: str, device: str) -> float:
    return _cell_in(read_image(path), device)


@lru_cache(maxsize=16)
def _colors_of(path: Path, digest: str) -> Colors:
    from spritewright.formats.animated import read_animation

    animation = read_animation(path)
    return _colors_in((frame.pixels for frame in animation) if animation else [read_image(path)])


def _cell_in(pixels: Rgba, device: str) -> float:
    from spritewright.grid.finder import find_cell_size

    return find_cell_size(pixels, device)


def _colors_in(frames: Iterable[Rgba]) -> Colors:
    census = Census()
    for pixels in frames:
        codes = packed(pixels)
        census += Census(details=Tally.of(codes[codes > RGB]))
    colors = census.details
    if not len(colors):
        raise SpritewrightError("it is wholly transparent, so like has no colours to take")
    # Art with more colours than a palette holds was blurred or saved as JPEG: its strays merge.
    return fit_colors(Census(details=colors), MAX_COLORS, may_drop_flats=False)
