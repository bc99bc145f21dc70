"""Finds the art among the files and folders that were named."""

import os
import re
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from spritewright.errors import OptionError, SpritewrightError
from spritewright.formats.failures import FileError
from spritewright.formats.kinds import EXPORT_FIRST_SUFFIXES, INPUT_SUFFIXES

_SCANNED = INPUT_SUFFIXES | EXPORT_FIRST_SUFFIXES


@dataclass(frozen=True)
class Input:
    """`relative` is the place of `path` in the folder that was named, or else its name."""

    path: Path
    relative: Path


def find_inputs(
    named: Iterable[Path], output: Path, unscanned: Iterable[Path] = ()
) -> tuple[list[Input], list[SpritewrightError]]:
    """Each file once, and what went wrong with any folder. Hidden files are left out of a scan."""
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


def real_path(path: Path) -> Path:
    """Unlike `Path.resolve`, this survives a loop of links."""
    return Path(os.path.realpath(path))


def identity(path: Path) -> tuple[int, int] | None:
    """The same for every name of a file, through links and letter case."""
    with suppress(OSError):
        status = path.stat()
        return status.st_dev, status.st_ino
    return None


def _scan(
    folder: Path, output: Path, left_out: Container[object], problems: list[SpritewrightError]
) -> list[Input]:
    if real_path(folder) == output:
        raise OptionError(f"{folder}: the output folder is also an input; name another folder")
    paths = sorted(sorted(_walk(folder, output, problems)), key=natural_order)
    kept = [path for path in paths if identity(path) not in left_out]
    if not kept:
        besides = " but the reference" if paths else ""
        problems.append(FileError(folder, f"this folder holds no images{besides}"))
    return [Input(path, path.relative_to(folder)) for path in kept]


def _walk(top: Path, output: Path, problems: list[SpritewrightError]) -> Iterator[Path]:
    def complain(error: OSError) -> None:
        problems.append(FileError(Path(error.filename), f"cannot be read: {error.strerror}"))

    for name, folders, files in os.walk(top, onerror=complain, followlinks=True):
        folder, real = Path(name), real_path(Path(name))
        above = (top / parent for parent in folder.relative_to(top).parents)
        if real == output or any(real_path(parent) == real for parent in above):
            folders.clear()
            continue
        folders[:] = [child for child in folders if not child.startswith(".")]
        for file in files:
            is_art = Path(file).suffix.lower() in _SCANNED and not file.startswith(".")
            if is_art and real / file != output:
                yield folder / file
