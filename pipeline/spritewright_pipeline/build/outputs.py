"""Judges, replaces and removes outputs, and loses nobody's work in doing so."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from spritewright.formats.failures import FileError
from spritewright_pipeline.engines.sidecars import Sidecars
from spritewright_pipeline.names import composed_keys, stem_of
from spritewright_pipeline.outcome import Outcome, State, remark
from spritewright_pipeline.plan.jobs import Job
from spritewright_pipeline.rules.project import Project
from spritewright_pipeline.state.fingerprints import MISSING, Fingerprints, hash_file
from spritewright_pipeline.state.lock import Entry, Lock
from spritewright_pipeline.state.writer import ProjectWriter

if TYPE_CHECKING:
    from spritewright_pipeline.build.sheets import Drafts

_ADVICE = "delete it to have it made again, or exclude its source to keep it"
_LFS = b"version https://git-lfs"


class Outputs:
    def __init__(self, project: Project, files: Fingerprints, dry_run: bool) -> None:
        self._project, self._files, self._dry_run = project, files, dry_run
        self.writer = ProjectWriter(project.root)
        self.lock = Lock(self.writer)
        self.sidecars = Sidecars(self.writer, files, self.lock)

    def made_alike(self, job: Job) -> list[Entry]:
        """The lock file's entries with the job's sources and recipe."""
        sources, recipes = composed_keys(job.sources), job.recipes
        entries = self.lock.entries.get(job.name, ())
        return [entry for entry in entries if entry.made_by in recipes and entry.sources == sources]

    def without_rendering(self, job: Job) -> Outcome | None:
        """Settles a job that was done before. None if it needs rendering."""
        entries, done = self.lock.entries.get(job.name), self.made_alike(job)
        for entry in done:
            if all(self._files.digest(name) == digest for name, digest in entry.outputs.items()):
                return None if self.sidecars.lack_frames(job, entry) else self._keep(job, entry)
        if theirs := self._not_ours(job.name, self.lock.hashes(job.name)):
            refusal = self._refusal(job, theirs[0])
            if refusal.state is State.RETOUCHED or self._dry_run:
                return refusal
        elif self._dry_run and not entries and self._files.digest(job.name) != MISSING:
            return self._refusal(job, job.name)
        return None

    def publish(self, job: Job, drafts: "Drafts", sources: dict[str, str]) -> Outcome:
        """A file that holds just what we would write is ours: a lost lock file does no harm."""
        files = {stem_of(job.name) + suffix: path for suffix, path in drafts.files.items()}
        hashes = {name: hash_file(path) for name, path in files.items()}
        entry = Entry(hashes, composed_keys(sources), f"{job.recipes[-1]}-{job.choices}")
        changed = [name for name in files if self._files.digest(name) != entry.outputs[name]]
        if theirs := self._not_ours(job.name, changed):
            return self._refusal(job, theirs[0])
        self.writer.checked(job.name)
        self.sidecars.prepare(job, entry, drafts)
        self.lock.add_to_journal(entry)
        for name in changed:
            self.writer.move(files[name], name)
        self._confirm(entry)
        return Outcome(State.BUILT, job.name, tuple(sources))

    def remove(self, name: str, is_old_output: bool) -> Outcome:
        """For an output that no rule calls for any more. See `Plan.old_outputs`."""
        entry, files = self.lock.entries[name][-1], self.lock.hashes(name)
        outcome = Outcome(State.REMOVED, name, tuple(entry.sources))
        if any(map(self._project.is_among_sources, files)) and not is_old_output:
            outcome = remark(State.NOTE, name, "kept, since it lies among the sources now")
        elif theirs := self._not_ours(name, files):
            if is_old_output:  # Forgotten, it would be taken for a source.
                cause = "kept, since it was retouched; move it out of the sources, or delete it"
                return remark(State.NOTE, theirs[0], cause)
            cause = "kept, since it was retouched; with its source gone, it is yours now"
            outcome = remark(State.NOTE, theirs[0], cause)
        elif not self._dry_run:
            self._remove(entry, list(files))
        self.lock.forget(name)
        return outcome

    def _keep(self, job: Job, entry: Entry) -> Outcome:
        is_bare = self.sidecars.lack_settings(job, entry)
        if is_bare and not self._dry_run:
            self.sidecars.prepare(job, entry)
        entry = _with_choices(entry, job)
        if self.lock.entries[job.name] != [entry] and not self._dry_run:
            self._confirm(entry)
        return Outcome(State.BUILT if is_bare else State.FRESH, job.name, tuple(job.sources))

    def _confirm(self, entry: Entry) -> None:
        """An animation that became a still leaves its JSON behind."""
        spare = [name for name in self.lock.hashes(entry.name) if name not in entry.outputs]
        if spare and not self._not_ours(entry.name, spare):
            self._remove(entry, spare)
        self.lock.confirm(entry)
        for name in entry.outputs:
            self._files.digest(name)

    def _remove(self, entry: Entry, names: list[str]) -> None:
        self.sidecars.store(entry, names)
        named = {folder for rule in self._project.rules for folder in (rule.output, rule.source)}
        for name in names:
            self.writer.remove(name, named.__contains__)

    def _not_ours(self, entry: str, names: Iterable[str]) -> list[str]:
        ours = self.lock.hashes(entry)
        theirs = [
            one for one in names if self._files.digest(one) not in {MISSING, *ours.get(one, ())}
        ]
        self._check_pulled(theirs)
        return theirs

    def _check_pulled(self, names: Iterable[str]) -> None:
        for name in names:
            path = self.writer.root / name
            with suppress(OSError):
                if path.is_file() and path.stat().st_size < 1024 and _LFS in path.read_bytes()[:32]:
                    cause = "this is a Git LFS pointer, not the sprite; run `git lfs pull`"
                    raise FileError(Path(name), cause)

    def _refusal(self, job: Job, name: str) -> Outcome:
        """A retouch is in the way only once the user has changed the source or the rules."""
        self._check_pulled([name])
        state, why = State.KEPT, "it is not Spritewright's"
        if name in self.lock.hashes(job.name):
            why, entries = "it was retouched", self.lock.entries[job.name]
            sources, recipes = composed_keys(job.sources), job.recipes
            for index, entry in enumerate(entries):
                is_wanted = entry.made_by in recipes or entry.choices in ("", job.choices)
                if is_wanted and entry.sources == sources:
                    state = State.RETOUCHED
                    self.lock.replace(index, _with_choices(entry, job))
        return Outcome(state, job.name, tuple(job.sources), f"{name}: kept, since {why}; {_ADVICE}")


def _with_choices(entry: Entry, job: Job) -> Entry:
    """The rules may have been worded anew, to the same effect."""
    return entry._replace(recipe=f"{entry.made_by}-{job.choices}")
