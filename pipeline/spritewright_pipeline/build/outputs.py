"""Judges, replaces and removes outputs, and loses nobody's work in doing so."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from spritewright_pipeline.engines.sidecars import Sidecars
from spritewright_pipeline.names import stem_of
from spritewright_pipeline.outcome import Outcome, State, remark
from spritewright_pipeline.plan.jobs import Job
from spritewright_pipeline.rules.project import Project
from spritewright_pipeline.state.fingerprints import MISSING, Fingerprints, hash_file
from spritewright_pipeline.state.lock import Entry, Lock
from spritewright_pipeline.state.writer import ProjectWriter

if TYPE_CHECKING:
    from spritewright_pipeline.build.sheets import Drafts

_ADVICE = "delete it to have it made again, or exclude its source to keep it"


class Outputs:
    def __init__(self, project: Project, files: Fingerprints, dry_run: bool) -> None:
        self._project, self._files, self._dry_run = project, files, dry_run
        self.writer = ProjectWriter(project.root)
        self.lock = Lock(self.writer)
        self.sidecars = Sidecars(self.writer, files, self.lock)

    def made_alike(self, job: Job) -> list[Entry]:
        """The lock file's entries with the job's sources and recipe."""
        sources, recipe = job.sources, job.recipe
        entries = self.lock.entries.get(job.name, ())
        return [entry for entry in entries if entry.recipe == recipe and entry.sources == sources]

    def without_rendering(self, job: Job) -> Outcome | None:
        """Settles a job that was done before. None if it needs rendering."""
        entries, done = self.lock.entries.get(job.name), self.made_alike(job)
        for entry in done:
            if all(self._files.digest(name) == digest for name, digest in entry.outputs.items()):
                return None if self.sidecars.lack_frames(job, entry) else self._keep(job, entry)
        if theirs := self._not_ours(job.name, self.lock.hashes(job.name)):
            state = State.RETOUCHED if done else State.KEPT
            if done or self._dry_run:
                return self._refusal(state, job, theirs[0])
        elif self._dry_run and not entries and self._files.digest(job.name) != MISSING:
            return self._refusal(State.KEPT, job, job.name)
        return None

    def publish(self, job: Job, drafts: "Drafts", sources: dict[str, str]) -> Outcome:
        """A file that holds just what we would write is ours: a lost lock file does no harm."""
        files = {stem_of(job.name) + suffix: path for suffix, path in drafts.files.items()}
        entry = Entry({name: hash_file(path) for name, path in files.items()}, sources, job.recipe)
        changed = [name for name in files if self._files.digest(name) != entry.outputs[name]]
        if theirs := self._not_ours(job.name, changed):
            return self._refusal(State.KEPT, job, theirs[0])
        self.writer.checked(job.name)
        self.sidecars.prepare(job, entry, drafts)
        self.lock.add_to_journal(entry)
        for name in changed:
            self.writer.move(files[name], name)
        self._confirm(entry)
        return Outcome(State.BUILT, job.name, tuple(sources))

    def remove(self, name: str) -> Outcome:
        """For an output that no rule calls for any more."""
        entry, files = self.lock.entries[name][-1], self.lock.hashes(name)
        outcome = Outcome(State.REMOVED, name, tuple(entry.sources))
        if any(map(self._project.is_among_sources, files)):
            outcome = remark(State.NOTE, name, "kept, since it lies among the sources now")
        elif theirs := self._not_ours(name, files):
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
        if len(self.lock.entries[job.name]) > 1 and not self._dry_run:
            self._confirm(entry)
        return Outcome(State.BUILT if is_bare else State.FRESH, job.name, tuple(entry.sources))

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
        return [
            one for one in names if self._files.digest(one) not in {MISSING, *ours.get(one, ())}
        ]

    def _refusal(self, state: State, job: Job, name: str) -> Outcome:
        why = (
            "it was retouched" if name in self.lock.hashes(job.name) else "it is not Spritewright's"
        )
        return Outcome(state, job.name, tuple(job.sources), f"{name}: kept, since {why}; {_ADVICE}")
