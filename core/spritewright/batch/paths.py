"""Tells which file a path leads to."""

import os
from contextlib import suppress
from pathlib import Path


def real_path(path: Path) -> Path:
    """Unlike `Path.resolve`, this survives a loop of links."""
    return Path(os.path.realpath(path))


def identity(path: Path) -> tuple[int, int] | None:
    """The same for every name of a file, through links and letter case."""
    with suppress(OSError):
        status = path.stat()
        return status.st_dev, status.st_ino
    return None
