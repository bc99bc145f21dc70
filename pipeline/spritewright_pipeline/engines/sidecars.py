"""Looks after the engine's files beside each output, through one build."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from spritewright.formats.failures import FileError, reading
from spritewright_pipeline.engines import godot, godot_frames, settings_files, unity, unity_slices
from spritewright_pipeline.names import stem_of
from spritewright_pipeline.plan.jobs import Job
from spritewright_pipeline.state.fingerprints import Fingerprints
from spritewright_pipeline.state.lock import Entry, Lock
from spritewright_pipeline.state.removed import RemovedOutput, RemovedOutputs
from spritewright_pipeline.state.writer import ProjectWriter

if TYPE_CHECKING:
    from spritewright_pipeline.build.sheets import Drafts

_SETTINGS = (".import", ".meta")
_ID = re.compile(r'^(?:guid: |(?:\[gd_resource .*)?uid="uid://)(\w+)', re.MULTILINE)


class Sidecars:
    def __init__(self, writer: ProjectWriter, files: Fingerprints, lock: Lock) -> None:
        self._writer, self._files, self._lock = writer, files, lock
        self._root, self._removed = writer.root, RemovedOutputs(writer)
        self._to_restore: dict[str, list[RemovedOutput]] = {}

    def lack_settings(self, job: Job, entry: Entry) -> bool:
        return not all(map(self._files.exists, settings_files(job.engine, entry.outputs)))

    def lack_frames(self, job: Job, entry: Entry) -> bool:
        is_wanted = job.engine == "godot" and _is_sheet(entry.outputs)
        return is_wanted and not self._files.exists(_frames_file(job.name))

    def store(self, entry: Entry, outputs: Iterable[str]) -> None:
        """Those of `outputs`, which are about to be removed."""
        outputs = list(outputs)
        files = [name + ending for name in outputs for ending in _SETTINGS]
        frames = _frames_file(entry.name)
        if _is_sheet(outputs) and godot_frames.MARK in (self._text(frames) or ""):
            files.append(frames)
        present = [name for name in files if (self._root / name).is_file()]
        self._removed.store(entry.name, entry.sources, present)

    def expect(self, jobs: Iterable[Job]) -> None:
        """Finds what was put away for these jobs, whose outputs are new."""
        self._to_restore = self._removed.matches({job.name: job.sources for job in jobs})

    def prepare(self, job: Job, entry: Entry, drafts: "Drafts | None" = None) -> None:
        """Call this before the outputs appear, or a running editor imports them its own way."""
        for parcel in self._to_restore.pop(job.name, ()):
            # Git may have brought the same files back for another sprite.
            if self._ids_in_use.isdisjoint(ids := _ids_in(self._removed.files_of(parcel))):
                self._removed.restore(parcel, job.name)
                self._ids_in_use.update(ids)
        if drafts and drafts.frames and job.engine == "godot":
            self._update_frames(job.name, drafts.frames)
        for name in settings_files(job.engine, entry.outputs):
            if not os.path.lexists(self._root / name):
                self._writer.write(name, self._new_settings(job, name, _is_sheet(entry.outputs)))
        if job.engine == "unity" and _is_sheet(entry.outputs):
            self._update_slices(job, drafts.files[".json"] if drafts else None)

    def _update_slices(self, job: Job, draft: Path | None) -> None:
        name, earlier = f"{job.name}.meta", self._text(stem_of(job.name) + ".json")
        sheet, old = draft.read_text("utf-8") if draft else earlier, self._text(name)
        if sheet and old:
            text = unity_slices.sliced(old, sheet, earlier, job.is_atlas)
            if text != old:
                self._writer.write(name, text.encode())

    def _new_settings(self, job: Job, name: str, is_sheet: bool) -> bytes:
        if job.engine == "godot":
            return godot.IMPORT_SETTINGS
        per_unit = job.sprites[0].recipe.settings.game.pixels_per_unit
        return unity.new_meta(name, per_unit, is_sheet, self._taken_guids)

    @cached_property
    def _ids_in_use(self) -> set[str]:
        outputs = (output for name in self._lock.entries for output in self._lock.hashes(name))
        names = [output + ending for output in outputs for ending in _SETTINGS]
        names += map(_frames_file, self._lock.entries)
        return _ids_in(self._root / name for name in names if self._files.exists(name))

    @cached_property
    def _taken_guids(self) -> set[str]:
        return self._ids_in_use | _ids_in(self._removed.folder.glob("*.meta"))

    def _update_frames(self, name: str, frames: str) -> None:
        old = self._text(_frames_file(name))
        try:
            text = godot_frames.merged(frames, old)
        except (ValueError, LookupError) as error:
            cause = "kept, since it is damaged or not Spritewright's; move it away to build"
            raise FileError(Path(_frames_file(name)), f"{cause} {name}") from error
        if text != old:
            self._writer.write(_frames_file(name), text.encode(errors="replace"))

    def _text(self, name: str) -> str | None:
        path = self._root / name
        with reading(path):
            return path.read_text("utf-8") if path.exists() else None


def _ids_in(paths: Iterable[Path]) -> set[str]:
    ids = set[str]()
    for path in paths:
        with suppress(OSError):
            ids.update(_ID.findall(path.read_text("utf-8", "replace")))
    return ids


def _is_sheet(outputs: Iterable[str]) -> bool:
    return any(name.endswith(".json") for name in outputs)


def _frames_file(name: str) -> str:
    return stem_of(name) + ".tres"
