"""Remembers which files we wrote, so that nobody's own work is replaced.

An output folder's ledger is a hidden file of JSON lines. Lines are only ever appended, each in one
write, so several runs can share a folder and an interrupted run keeps what it did.

A file that was named by itself may lie anywhere, and gets nothing beside it. Its line is kept as a
receipt in the user's own settings folder, one for each path.
"""

import json
import os
from contextlib import suppress
from pathlib import Path

import click

from spritewright.formats.atomic import write_atomically
from spritewright.formats.failures import FileError
from spritewright.formats.hashes import sha256_of, sha256_of_file

LEDGER_NAME = ".spritewright-written"
_FORMAT_VERSION = 1


class Ledger:
    """Reads each folder's ledger once."""

    def __init__(self) -> None:
        self._lines: dict[Path, set[bytes]] = {}

    def check_replaceable(self, path: Path) -> None:
        try:
            if not path.is_file() or not path.stat().st_size:
                return  # Nothing to lose. If it cannot be written either, the writer says why.
            line = _line(path)
        except OSError as error:
            raise FileError(path, f"cannot be replaced: {error.strerror}") from error
        if line not in self._known(path.parent) and line not in _read_lines(_receipt(path)):
            raise FileError(
                path, "kept, since it was retouched or is not Spritewright's; --force replaces it"
            )

    def record(self, path: Path) -> None:
        """Failing to record is safe: the next run asks for --force."""
        with suppress(OSError):
            if (line := _line(path)) not in self._known(path.parent):
                with (path.parent / LEDGER_NAME).open("ab") as file:
                    file.write(line + b"\n")

    def record_alone(self, path: Path) -> None:
        """As `record`, but leaves nothing in the file's folder."""
        with suppress(OSError, FileError):
            write_atomically(_receipt(path), _line(path))

    def _known(self, folder: Path) -> set[bytes]:
        if folder not in self._lines:
            self._lines[folder] = _read_lines(folder / LEDGER_NAME)
        return self._lines[folder]


def _read_lines(path: Path) -> set[bytes]:
    try:
        return set(path.read_bytes().splitlines())
    except OSError:
        return set()


def _receipt(path: Path) -> Path:
    name = sha256_of(os.fsencode(os.path.realpath(path)))
    return Path(click.get_app_dir("spritewright", roaming=False), "written", name)


def _line(path: Path) -> bytes:
    entry = {"format_version": _FORMAT_VERSION, "name": path.name, "sha256": sha256_of_file(path)}
    return json.dumps(entry).encode()
