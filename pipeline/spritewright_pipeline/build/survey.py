"""Reads which colours a source has. This runs on worker threads and in worker processes."""

from pathlib import Path

from spritewright.batch.survey import source_colors
from spritewright.color.codes import Tally
from spritewright.errors import SpritewrightError
from spritewright_pipeline.build.warnings import collecting_warnings


def survey(paths: tuple[Path, ...]) -> Tally | SpritewrightError:
    try:
        with collecting_warnings():  # Converting it gives the same ones.
            return source_colors(paths)
    except SpritewrightError as error:
        return error
