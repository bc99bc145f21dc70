"""Keeps the engine's files of a removed sprite, for when it comes back under any name.

They hold the id by which scenes refer to the sprite. Each is moved, never copied, so that no two
sprites end up with one id.
"""

import json
import os
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from spritewright_pipeline.names import stem_of
from spritewright_pipeline.state.writer import FOLDER, ProjectWriter

_ATTIC = f"{FOLDER}/attic"
_FORMAT_VERSION = 1


class RemovedOutput(NamedTuple):
    """The files lie in the attic as `label` and each of `endings`."""

    label: str
    name: str
    sources: dict[str, str]
    endings: list[str]


class RemovedOutputs:
    def __init__(self, writer: ProjectWriter) -> None:
        self._writer, self.folder = writer, writer.root / _ATTIC

    def store(self, name: str, sources: dict[str, str], files: list[str]) -> None:
        if not files:
            return
        endings = [file.removeprefix(stem_of(name)) for file in files]
        parcel = RemovedOutput(os.urandom(8).hex(), name, sources, endings)
        record = json.dumps({"format_version": _FORMAT_VERSION, "parcel": parcel})
        self._writer.write(f"{_ATTIC}/{parcel.label}.parcel", record.encode())
        for file, ending in zip(files, endings, strict=True):
            self._writer.move(self._writer.checked(file), f"{_ATTIC}/{parcel.label}{ending}")

    def matches(self, newcomers: Mapping[str, dict[str, str]]) -> dict[str, list[RemovedOutput]]:
        """Which parcels go to which new output, given its sources. The surest clues go first."""
        found: dict[str, list[RemovedOutput]] = {}
        parcels = list(self._parcels()) if newcomers else []
        for clue in range(4):
            by_clue: dict[Hashable, dict[str, list[RemovedOutput]]] = {}
            for parcel in parcels:
                alike = by_clue.setdefault(_clues(parcel.name, parcel.sources)[clue], {})
                alike.setdefault(parcel.name, []).append(parcel)  # A killed build makes two.
            for name, sources in newcomers.items() if parcels else ():
                if name not in found and (alike := by_clue.get(_clues(name, sources)[clue], {})):
                    found[name] = alike.popitem()[1][::-1]
            taken = {parcel.label for won in found.values() for parcel in won}
            parcels = [parcel for parcel in parcels if parcel.label not in taken]
        return found

    def files_of(self, parcel: RemovedOutput) -> list[Path]:
        return [self.folder / (parcel.label + ending) for ending in parcel.endings]

    def restore(self, parcel: RemovedOutput, name: str) -> None:
        """A file that is in place already, as git leaves it, wins."""
        for stored, ending in zip(self.files_of(parcel), parcel.endings, strict=True):
            file = stem_of(name) + ending
            if stored.exists() and not os.path.lexists(self._writer.root / file):
                self._writer.move(stored, file)
        (self.folder / f"{parcel.label}.parcel").unlink()

    def _parcels(self) -> Iterator[RemovedOutput]:
        """Oldest first."""
        for path in sorted(self.folder.glob("*.parcel"), key=os.path.getmtime):
            with suppress(OSError, ValueError, LookupError, TypeError):
                record = json.loads(path.read_bytes())
                if record["format_version"] == _FORMAT_VERSION:
                    yield RemovedOutput(*record["parcel"])


def _clues(name: str, sources: dict[str, str]) -> tuple[Hashable, ...]:
    """The same output; the same sources; moved to another folder; renamed."""
    content = tuple(sorted(sources.values()))
    return name, tuple(sources), (content, Path(name).name), content
