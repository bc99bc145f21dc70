"""Looks after the engine's files beside each output, through one build."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from spritewright_pipeline.engines import (
    TILED_MARK,
    frames_file,
    godot,
    pages_of,
    read_text,
    settings_files,
    still_file,
    stills_folder,
    tiled_file,
    unity,
)
from spritewright_pipeline.engines.godot_resource import MARK
from spritewright_pipeline.engines.unity_slices import OURS
from spritewright_pipeline.names import name_of, stem_of
from spritewright_pipeline.plan.jobs import Job
from spritewright_pipeline.state.absent import rename_absent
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
        self._unclaimed: list[RemovedOutput] = []
        self._unknown: set[str] = set()
        self._old_pictures: dict[str, Path] = {}

    def lack_settings(self, job: Job, entry: Entry) -> bool:
        return not all(map(self._files.exists, settings_files(job.engine, entry.outputs)))

    def lack_frames(self, job: Job, entry: Entry) -> bool:
        """Whether a file is missing that only a new draft of the sheet can give."""
        if job.tiling and not self._files.exists(tiled_file(job.name)):
            return True
        if job.engine != "godot" or not _is_sheet(entry.outputs):
            return False
        if not self._files.exists(frames_file(job.name)):
            return True
        return job.is_atlas and not job.tiling and self._lack_stills(job)

    def store(self, entry: Entry, outputs: Iterable[str]) -> None:
        """Those of `outputs`, which are about to be removed."""
        outputs = list(outputs)
        files = [name + ending for name in outputs for ending in _SETTINGS]
        stills = []
        if stem_of(entry.name) + ".json" in outputs:  # Or only a later page is going.
            stills = self._marked(self._stills(entry.name), MARK)
            files += [*stills, *self._marked([frames_file(entry.name)], MARK)]
            files += self._marked([tiled_file(entry.name)], TILED_MARK)
        pictures = outputs if entry.name in outputs and entry.name.endswith(".png") else []
        self._removed.store(entry.name, entry.sources, *map(self._present, (files, pictures)))
        for name in stills:  # For the folders that they leave empty.
            self._writer.remove(name, Path(entry.name).parent.as_posix().__eq__)

    def expect(self, jobs: Iterable[Job]) -> None:
        """Finds what was stored for these jobs, whose outputs are new."""
        new = {job.name: job.sources for job in jobs}
        self._to_restore = self._removed.matches(new)
        taken = {old.label for records in self._to_restore.values() for old in records}
        self._unclaimed = [old for old in self._removed.with_pictures() if old.label not in taken]
        self._unknown = new.keys() - self._to_restore.keys() if self._unclaimed else set()

    def may_be_renamed(self, job: Job) -> bool:
        """Whether only its picture can tell. If so, `recognise` comes before `prepare`."""
        return job.name in self._unknown and job.name.endswith(".png") and not job.is_atlas

    def recognise(self, pictures: Mapping[str, Path]) -> None:
        """Gives each new output's draft what was stored for a removed one that looked like it."""
        from spritewright_pipeline.engines.likeness import Frames, pair_alike, read_sprites

        def lone_sprites(paths: Mapping[str, Path]) -> dict[str, Frames]:
            sheets = ((name, list(read_sprites(path).values())) for name, path in paths.items())
            return {name: sprites[0] for name, sprites in sheets if len(sprites) == 1}

        records = {old.name: old for old in self._unclaimed}
        before = {name: self._removed.picture_of(old) for name, old in records.items()}
        for old, new in pair_alike(lone_sprites(before), lone_sprites(pictures)).items():
            self._to_restore[new] = [records[old]]
            self._unclaimed.remove(records[old])

    def end_renaming(self) -> None:
        """Once every new output is there. A later one that only looks alike is another sprite."""
        self._removed.drop_pictures()

    def bring_back(self, job: Job) -> Path:
        """Restores what was stored for a new output. Gives the picture as it was, if it was."""
        before = self._old_pictures.get(job.name, self._root / job.name)
        for old in self._to_restore.pop(job.name, ()):
            # Git may have brought the same files back for another sprite.
            if self._ids_in_use.isdisjoint(ids := _ids_in(self._removed.files_of(old))):
                rename_absent(self._writer, old.name, job.name)
                self._removed.restore(old, job.name)
                self._ids_in_use.update(ids)
                before = before if before.exists() else self._removed.picture_of(old)
                self._old_pictures[job.name] = before
        return before

    def prepare(self, job: Job, entry: Entry, drafts: "Drafts | None" = None) -> None:
        """Call this before the outputs appear, or a running editor imports them its own way."""
        before, is_sheet = self.bring_back(job), _is_sheet(entry.outputs)
        after = drafts.files.get(".png", before) if drafts else before
        if drafts and drafts.tiles:
            from spritewright_pipeline.engines.tile_files import update_tile_files

            update_tile_files(self._writer, job, drafts.tiles)
        elif drafts and drafts.pages and job.engine == "godot":
            from spritewright_pipeline.engines.sheet_files import update_godot_files

            pages = drafts.pages
            update_godot_files(self._writer, job, before, after, pages, lambda: self._ids_in_use)
        for name in settings_files(job.engine, entry.outputs):
            if not os.path.lexists(self._root / name):
                self._writer.write(name, self._new_settings(job, name, is_sheet))
        if job.engine == "unity" and (is_sheet or self._is_sliced(job.name)):
            from spritewright_pipeline.engines.sheet_files import update_unity_slices

            update_unity_slices(self._writer, job, before, after)

    def _lack_stills(self, job: Job) -> bool:
        """Only the JSON tells a still from an animated file, so it is read last."""
        names = (sprite.name for sprite in job.sprites if not sprite.is_sequence)
        bare = {name for name in names if not self._files.exists(still_file(job.name, name))}
        for page in pages_of(self._root / job.name) if bare else ():
            with suppress(ValueError, LookupError):
                layout = json.loads(read_text(page.with_suffix(".json")) or "")
                numbers = {key for keys in layout["animations"].values() for key in keys}
                if not bare.isdisjoint(layout["frames"].keys() - numbers):
                    return True
        return False

    def _stills(self, atlas: str) -> list[str]:
        paths = (self._root / stills_folder(atlas)).rglob("*.tres")
        return [name_of(path, self._root) for path in paths]

    def _marked(self, names: Iterable[str], mark: str) -> list[str]:
        return [name for name in names if mark in (read_text(self._root / name) or "")]

    def _is_sliced(self, name: str) -> bool:
        return f"spriteID: {OURS}" in (read_text(self._root / f"{name}.meta") or "")

    def _present(self, names: list[str]) -> list[str]:
        return [name for name in names if (self._root / name).is_file()]

    def _new_settings(self, job: Job, name: str, is_sheet: bool) -> bytes:
        if job.engine == "godot":
            return godot.IMPORT_SETTINGS
        recipe = job.sprites[0].recipe
        per_unit, anchor = recipe.settings.game.pixels_per_unit, None if is_sheet else recipe.anchor
        return unity.new_meta(name, per_unit, is_sheet, anchor, self._taken_guids)

    @cached_property
    def _ids_in_use(self) -> set[str]:
        outputs = (output for name in self._lock.entries for output in self._lock.hashes(name))
        names = [output + ending for output in outputs for ending in _SETTINGS]
        names += map(frames_file, self._lock.entries)
        atlases = (name for name in self._lock.entries if self._files.exists(stills_folder(name)))
        names += (still for atlas in atlases for still in self._stills(atlas))
        return _ids_in(self._root / name for name in names if self._files.exists(name))

    @cached_property
    def _taken_guids(self) -> set[str]:
        return self._ids_in_use | _ids_in(self._removed.folder.glob("*.meta"))


def _ids_in(paths: Iterable[Path]) -> set[str]:
    ids = set[str]()
    for path in paths:
        with suppress(OSError):
            ids.update(_ID.findall(path.read_text("utf-8", "replace")))
    return ids


def _is_sheet(outputs: Iterable[str]) -> bool:
    return any(name.endswith(".json") for name in outputs)
