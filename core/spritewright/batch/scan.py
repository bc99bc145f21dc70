"""Walks a folder of art."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from spritewright.batch.paths import real_path

JUNK_NAMES = re.compile(r"^\.|^~\$|~$|\.tmp$|-autosave|\.sync-conflict-|^__MACOSX$", re.IGNORECASE)
"""What editors, archivers and file sharing leave about."""


def walk(
    top: Path,
    enters: Callable[[str, Path], bool],
    on_error: Callable[[str, str], None],
    admits: Callable[[str, os.DirEntry[str]], bool] = lambda name, entry: True,
) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """All below the real path `top` that is neither junk nor a folder, in no order.

    Each comes with its name from `top`, with forward slashes; a folder's name ends in one. Links
    are followed, but never round a loop. `admits` is asked about every entry, then `enters` about
    a subfolder's name and real path. `on_error` hears an unreadable folder's name and the cause.
    """

    def below(prefix: str, trail: tuple[Path, ...]) -> Iterator[tuple[str, os.DirEntry[str]]]:
        try:
            entries = list(os.scandir(trail[-1]))
        except OSError as error:
            on_error(prefix, f"cannot be read: {error.strerror}")
            return
        for entry in entries:
            name = prefix + entry.name
            if JUNK_NAMES.search(entry.name) or not admits(name, entry):
                continue
            if not _is_folder(entry):
                yield name, entry
            elif (real := real_path(Path(entry))) not in trail and enters(name + "/", real):
                yield from below(name + "/", (*trail, real))

    return below("", (top,))


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # A link to itself, or into a folder without permission.
        return False
