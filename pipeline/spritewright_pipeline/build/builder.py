"""One build, from the rules to what became of each output."""

import os
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path

from spritewright.errors import SpritewrightError
from spritewright_pipeline.build.members import Members
from spritewright_pipeline.build.outputs import Outputs
from spritewright_pipeline.build.palette import make_palette
from spritewright_pipeline.engines.godot import hide_sources
from spritewright_pipeline.names import stem_of
from spritewright_pipeline.outcome import Outcome, State, attempt, remark
from spritewright_pipeline.plan.jobs import Job
from spritewright_pipeline.plan.planner import Plan, make_plan
from spritewright_pipeline.rules.load import load_project
from spritewright_pipeline.rules.project import Project
from spritewright_pipeline.state.fingerprints import Fingerprints
from spritewright_pipeline.state.lock import LOCK_FILE
from spritewright_pipeline.state.writer import FOLDER, ProjectWriter

_HASHES = f"{FOLDER}/hashes.json"


def open_files(root: Path) -> Fingerprints:
    """With the hashes that the last build saved."""
    files = Fingerprints(root)
    files.restore(root / _HASHES)
    return files


@dataclass
class Build:
    """A `dry_run` writes nothing and runs no network.

    A build that `delays_removal` takes nothing away yet, unless new sources may be the old ones
    renamed. It sets `has_delayed` if it did so. Builds that share their `refusals` do not render
    again what an earlier one was not allowed to write.
    """

    project: Project
    files: Fingerprints
    dry_run: bool = False
    delays_removal: bool = False
    progress: Callable[[float], object] = lambda share: None
    on_wait: Callable[[], object] = lambda: None
    refusals: dict[str, tuple[object, Outcome]] = field(default_factory=dict)
    has_delayed: bool = False

    def run(self) -> list[Outcome]:
        writer = ProjectWriter(self.project.root)
        with nullcontext() if self.dry_run else writer.locked(self.on_wait):
            outputs, outcomes = Outputs(self.project, self.files, self.dry_run), list[Outcome]()
            try:
                outcomes += self._steps(outputs)
            finally:
                if not self.dry_run:
                    outcomes += self._save(outputs)
        folder = str(self.project.root) + os.sep
        return [
            one._replace(message=one.message.replace(folder, "")) if one.message else one
            for one in dict.fromkeys(outcomes)
        ]

    def _steps(self, outputs: Outputs) -> Iterator[Outcome]:
        plan = make_plan(self.project, self.files)
        palette = self.project.palette
        if palette and not palette.is_made:
            made = make_palette(palette, plan, outputs.writer, self.dry_run)
            yield from [made] if made else []
            if made and not self.dry_run:
                self.project = load_project(self.files)
                plan = make_plan(self.project, self.files)
        yield from plan.remarks
        for rule in plan.rules_with_art:
            if rule.recipe(()).settings.game.engine in ("auto", "godot"):
                hiding = hide_sources(rule, self.project, outputs.writer, self.dry_run)
                yield from attempt(rule.source, hiding)
        held = _held(plan, outputs, self.files)
        if held:
            more = f" with {len(held) - 1} more" if len(held) > 1 else ""
            cause = f"kept{more}, as the sources may only be out of reach; if not, delete by hand"
            yield remark(State.FAILED, min(held), cause)
        jobs = [job for job in plan.jobs.values() if job.name not in held]
        new = [job for job in jobs if job.name not in outputs.lock.entries]
        orphans = sorted(outputs.lock.entries.keys() - plan.jobs.keys() - held)
        self.has_delayed = self.delays_removal and bool(orphans) and not new
        for name in [] if self.has_delayed else orphans:
            yield from attempt(name, map(outputs.remove, [name]))
        outputs.sidecars.expect(new)
        # Whoever saved a source is waiting, and need not wait for every other output's check.
        urgent = {job for job in jobs if self.delays_removal and not outputs.made_alike(job)}
        for first in (True, False):
            yield from self._update([job for job in jobs if (job in urgent) is first], outputs)
        if not (self.dry_run or plan.unseen):
            Members(outputs.writer).keep_only(jobs)

    def _update(self, jobs: list[Job], outputs: Outputs) -> Iterator[Outcome]:
        stale: list[Job] = []
        for job in jobs:
            yield from attempt(job.name, self._judge(job, outputs, stale))
        if self.dry_run:
            yield from (Outcome(State.BUILT, job.name, tuple(job.sources)) for job in stale)
        elif stale:
            from spritewright_pipeline.build.conversion import convert

            by_name = {job.name: job for job in stale}
            for outcome in convert(stale, outputs, self.files, self.progress):
                if outcome.state is State.KEPT:
                    self.refusals[outcome.name] = self._situation(by_name[outcome.name]), outcome
                yield outcome

    def _judge(self, job: Job, outputs: Outputs, stale: list[Job]) -> Iterator[Outcome]:
        refused = [sprite for sprite in job.sprites if sprite.problem]
        for sprite in refused:
            yield Outcome(State.FAILED, job.name, (), sprite.problem)
        if len(refused) == len(job.sprites):
            return
        if outcome := outputs.without_rendering(job):
            yield outcome
        elif (refusal := self.refusals.get(job.name)) and refusal[0] == self._situation(job):
            yield refusal[1]
        else:
            stale.append(job)

    def _situation(self, job: Job) -> object:
        in_the_way = job.name, stem_of(job.name) + ".json"
        return job.recipe, job.sources, [self.files.digest(name) for name in in_the_way]

    def _save(self, outputs: Outputs) -> list[Outcome]:
        try:
            outputs.lock.save()
        except SpritewrightError as error:
            return [Outcome(State.FAILED, LOCK_FILE, (), str(error))]
        with suppress(SpritewrightError):  # Without it, the next build is only slower.
            if hashes := self.files.news():
                outputs.writer.write(_HASHES, hashes)
        return []


def _held(plan: Plan, outputs: Outputs, files: Fingerprints) -> set[str]:
    """The outputs that would lose a source of which we cannot be sure that it is gone."""
    held = set[str]()
    for name, entries in outputs.lock.entries.items() if plan.unseen else ():
        found = plan.jobs[name].sources if name in plan.jobs else {}
        for entry in entries:
            lost = {source: "" for source in entry.sources if source not in found}
            if lost and files.exists(name) and plan.is_in_doubt(entry._replace(sources=lost)):
                held.add(name)
    return held
