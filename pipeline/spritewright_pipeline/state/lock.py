"""spritewright.lock says which files are ours, and what each was made from.

It is a sorted list of JSON lines, with a blank line between them so that git sees two neighbours'
changes as apart. Each line is true by itself, so the two sides of a merge can simply both be read.
The journal has the same lines, for a build that has not got as far as saving the lock file.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from spritewright.formats.failures import FileError, reading
from spritewright_pipeline.state.writer import FOLDER, ProjectWriter, writing

LOCK_FILE = "spritewright.lock"
_JOURNAL = f"{FOLDER}/journal"
_FORMAT_VERSION = 1


class Entry(NamedTuple):
    """Names and their hashes. The first output is the picture, by which the entry goes."""

    outputs: dict[str, str]
    sources: dict[str, str]
    recipe: str

    @property
    def name(self) -> str:
        return next(iter(self.outputs))


class Lock:
    def __init__(self, writer: ProjectWriter) -> None:
        self._writer = writer
        self.entries: dict[str, list[Entry]] = {}
        saved, self._is_tidy = self._text(LOCK_FILE), True
        for entry in _parse(saved):
            self._add(entry)
        journal = self._text(_JOURNAL)
        for entry in _parse(journal):
            self._add(entry)
        self._is_tidy = not journal and "\n=======" not in saved and self._is_tidy

    def hashes(self, name: str) -> dict[str, set[str]]:
        """Each file of the entry `name`, and what it may hold if it is still as we wrote it."""
        found: dict[str, set[str]] = {}
        for entry in self.entries.get(name, ()):
            for output, digest in entry.outputs.items():
                found.setdefault(output, set()).add(digest)
        return found

    def add_to_journal(self, entry: Entry) -> None:
        """Call this before writing the outputs: from now on, old and new both count as ours."""
        with writing(entry.name), (self._writer.root / _JOURNAL).open("a") as journal:
            journal.write("\n" + _line(entry))
        self._add(entry)
        self._is_tidy = False

    def confirm(self, entry: Entry) -> None:
        if self.entries.get(entry.name) != [entry]:
            self.entries[entry.name], self._is_tidy = [entry], False

    def forget(self, name: str) -> None:
        del self.entries[name]
        self._is_tidy = False

    def save(self) -> None:
        if self._is_tidy:
            return
        lines = [json.dumps({"format_version": _FORMAT_VERSION})]
        lines += [_line(entry) for name in sorted(self.entries) for entry in self.entries[name]]
        text = "\n\n".join(lines) + "\n"
        if text != self._text(LOCK_FILE):
            self._writer.write(LOCK_FILE, text.encode())
        (self._writer.root / _JOURNAL).unlink(missing_ok=True)

    def _add(self, entry: Entry) -> None:
        alike = self.entries.setdefault(entry.name, [])
        self._is_tidy &= not alike
        if entry not in alike:
            alike.append(entry)

    def _text(self, name: str) -> str:
        path = self._writer.root / name
        with reading(Path(name)), suppress(FileNotFoundError, NotADirectoryError):
            return path.read_text("utf-8-sig", "replace")
        return ""


def _line(entry: Entry) -> str:
    return json.dumps(entry._asdict())


def _parse(text: str) -> Iterator[Entry]:
    return filter(None, map(_entry, filter(None, text.splitlines())))


@lru_cache(maxsize=2**17)  # A watcher reads the same lines at each save.
def _entry(line: str) -> Entry | None:
    """Passes over conflict markers and cut lines. At worst, a file of ours is then not replaced."""
    with suppress(ValueError, TypeError, AttributeError):
        fields = json.loads(line)
        if fields.get("format_version", _FORMAT_VERSION) > _FORMAT_VERSION:
            raise FileError(Path(LOCK_FILE), "a newer Spritewright wrote it; upgrade")
        entry = Entry(**fields)
        if entry.outputs and all(map(str.isalnum, entry.outputs.values())):
            return Entry(entry.outputs, dict(entry.sources), entry.recipe)
    return None
