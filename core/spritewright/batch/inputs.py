"""Finds the art among the files and folders that were named."""

import os
import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from spritewright.batch.paths import identity, real_path
from spritewright.batch.scan import walk
from spritewright.errors import OptionError, SpritewrightError
from spritewright.formats.failures import FileError
from spritewright.formats.kinds import (
    EXPORT_FIRST_SUFFIXES,
    INPUT_SUFFIXES,
    is_adobe_palette,
    without_exported,
)

_SCANNED = INPUT_SUFFIXES | EXPORT_FIRST_SUFFIXES


@dataclass(frozen=True)
class Input:
    """`relative` is the place of `path` in the folder that was named, or else its name."""

    path: Path
    relative: Path


def find_inputs(
    named: Iterable[Path], output: Path, unscanned: Iterable[Path] = ()
) -> tuple[list[Input], list[SpritewrightError]]:
    """Each file once, and what went wrong with any folder. Junk counts only if it is named."""
    found: dict[Path, Input] = {}
    problems: list[SpritewrightError] = []
    left_out = {identity(path) for path in unscanned} - {None}
    for path in named:
        inputs = [Input(path, Path(path.name))]
        if os.path.isdir(path):  # noqa: PTH112 - Path's raises on a name that is too long
            inputs = _scan(path, real_path(output), left_out, problems)
        for entry in inputs:
            found.setdefault(real_path(entry.path.parent) / entry.path.name, entry)
    return list(found.values()), problems


def natural_order(path: Path) -> list[list[str | int]]:
    """A sort key that puts walk2 before walk10."""
    pieces = (re.split("([0-9]+)", part.casefold()) for part in (*path.parent.parts, path.stem))
    return [[int(run) if index % 2 else run for index, run in enumerate(runs)] for runs in pieces]


def _scan(
    folder: Path, output: Path, left_out: Container[object], problems: list[SpritewrightError]
) -> list[Input]:
    if real_path(folder) == output:
        raise OptionError(f"{folder}: the output folder is also an input; name another folder")
    paths = sorted(sorted(without_exported(_art_in(folder, output, problems))), key=natural_order)
    kept = [path for path in paths if identity(path) not in left_out]
    if not kept:
        besides = " but the reference" if paths else ""
        problems.append(FileError(folder, f"this folder holds no images{besides}"))
    return [Input(path, path.relative_to(folder)) for path in kept]


def _art_in(top: Path, output: Path, problems: list[SpritewrightError]) -> Iterator[Path]:
    def complain(name: str, cause: str) -> None:
        problems.append(FileError(top / name, cause))

    for name, entry in walk(real_path(top), lambda _, real: real != output, complain):
        is_art = Path(name).suffix.lower() in _SCANNED and not is_adobe_palette(entry)
        if is_art and Path(entry) != output:
            yield top / name
