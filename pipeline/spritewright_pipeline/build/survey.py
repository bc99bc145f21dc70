"""Reads which colours a source has. This runs on worker threads and in worker processes."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from spritewright.arrays import Rgba
from spritewright.batch.survey import frames_of, source_colors
from spritewright.color.codes import RGB, Tally, packed
from spritewright.errors import SpritewrightError
from spritewright.options import PixelizeOptions
from spritewright.palette.project import distinct_colors
from spritewright_pipeline.build.warnings import collecting_warnings


class Art(NamedTuple):
    """The files of one picture or animation, and how its rule reads them."""

    paths: tuple[Path, ...]
    background: str
    snap: bool
    cell: float
    """The hint for `snap`, or 0."""


def survey(art: Art) -> Tally | SpritewrightError:
    try:
        with collecting_warnings():  # Converting it gives the same ones.
            if art.snap:
                with suppress(SpritewrightError):  # Without a grid, it will fail on its own.
                    return _snapped_colors(art)
            return source_colors(art.paths, art.background)
    except SpritewrightError as error:
        return error


def _snapped_colors(art: Art) -> Tally:
    """The blends between cells are no colours of the art."""
    from spritewright.pixelizer.snapper import snapper

    def frames() -> Iterator[Rgba]:
        return (pixels for path in art.paths for pixels, _ in frames_of(path))

    options = PixelizeOptions(cell=art.cell or None, background=art.background)
    pixelizer, seen = snapper(options).for_frames(frames), Tally()
    for frame in frames():
        codes = packed(pixelizer.draw(frame).frames[0].drawn)
        seen += Tally.of(codes[codes > RGB])
    return distinct_colors(seen)
