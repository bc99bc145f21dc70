"""One build, from the rules to what became of each output."""

from collections.abc import Callable, Generator, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path

from spritewright.batch.workers import Workers
from spritewright.errors import SpritewrightError
from spritewright_pipeline.build.members import Members
from spritewright_pipeline.build.outputs import Outputs
from spritewright_pipeline.build.palette import PaletteUpdate
from spritewright_pipeline.engines.gdignore import hide_sources
from spritewright_pipeline.names import composed_keys, name_of, stem_of, with_names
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
    workers: Workers
    dry_run: bool = False
    delays_removal: bool = False
    progress: Callable[[float], object] = lambda share: None
    on_wait: Callable[[], object] = lambda: None
    refusals: dict[str, tuple[object, Outcome]] = field(default_factory=dict)
    has_delayed: bool = False
    _has_waited: bool = False

    def run(self) -> list[Outcome]:
        writer = ProjectWriter(self.project.root)
        with nullcontext() if self.dry_run else writer.locked(self._wait):
            outputs, outcomes = Outputs(self.project, self.files, self.dry_run), list[Outcome]()
            try:
                outcomes += self._steps(outputs)
            finally:
                if not self.dry_run:
                    outcomes += self._save(outputs)
        return [
            one._replace(message=with_names(one.message, self.project.root)) if one.message else one
            for one in dict.fromkeys(outcomes)
        ]

    def _steps(self, outputs: Outputs) -> Iterator[Outcome]:
        plan = yield from self._plan(outputs)
        yield from plan.remarks
        held = _held(plan, outputs, self.files)
        if held:
            more = f" with {len(held) - 1} more" if len(held) > 1 else ""
            cause = f"kept{more}, as the sources may only be out of reach; if not, delete by hand"
            yield remark(State.FAILED, min(held), cause)
        jobs = [job for job in plan.jobs.values() if job.name not in held]
        new = [job for job in jobs if job.name not in outputs.lock.entries]
        orphans = sorted(outputs.lock.entries.keys() - plan.jobs.keys() - held)
        # Whoever saved a source is waiting, and need not wait for every other output's check.
        urgent = {job for job in jobs if self.delays_removal and not outputs.made_alike(job)}
        delayed = {job for job in urgent if _only_loses_sources(job, outputs)}
        orphans_wait = self.delays_removal and bool(orphans) and not new
        self.has_delayed = orphans_wait or bool(delayed)
        for name in [] if orphans_wait else orphans:
            yield from attempt(name, map(outputs.remove, [name], [name in plan.old_outputs]))
        outputs.sidecars.expect(new)
        for first in (True, False):
            due = [job for job in jobs if (job in urgent) is first and job not in delayed]
            yield from self._update(due, outputs)
        for rule in plan.rules_with_art:
            if rule.recipe(()).settings.game.engine in ("auto", "godot"):
                hiding = hide_sources(
                    rule, self.project, plan.sources, outputs.writer, self.dry_run
                )
                yield from attempt(rule.source, hiding)
        if not self.dry_run and all(job.name in outputs.lock.entries for job in new):
            outputs.sidecars.end_renaming()
        if not (self.dry_run or plan.unseen or delayed):
            Members(outputs.writer).keep_only(jobs)
            outputs.lock.keep_scales({group.key for group in plan.groups})

    def _plan(self, outputs: Outputs) -> Generator[Outcome, None, Plan]:
        """With the project's palette made or grown for it."""
        palette, root = self.project.palette, self.project.root
        if palette and self._has_waited and self.files.has_changed(name_of(palette.file, root)):
            self.project = load_project(self.files, self.project.table)
        plan = make_plan(self.project, self.files, outputs.lock)
        if palette := self.project.palette:
            update = PaletteUpdate(palette, plan, outputs, self.workers, self.dry_run)
            yield from update.run(_held(plan, outputs, self.files))
            if update.is_written:
                self.project = load_project(self.files, self.project.table)
                plan = make_plan(self.project, self.files, outputs.lock)
        return plan

    def _wait(self) -> None:
        self._has_waited = True
        self.on_wait()

    def _update(self, jobs: list[Job], outputs: Outputs) -> Iterator[Outcome]:
        stale: list[Job] = []
        for job in jobs:
            yield from attempt(job.name, self._judge(job, outputs, stale))
        if self.dry_run:
            yield from (Outcome(State.BUILT, job.name, tuple(job.sources)) for job in stale)
        elif stale:
            self.workers.expect(self.project.root / next(iter(stale[0].sources)))
            from spritewright_pipeline.build.conversion import convert

            by_name = {job.name: job for job in stale}
            for outcome in convert(stale, outputs, self.workers, self.files, self.progress):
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
        return (
            job.recipes,
            job.choices,
            job.sources,
            [self.files.digest(name) for name in in_the_way],
        )

    def _save(self, outputs: Outputs) -> list[Outcome]:
        try:
            outputs.lock.save()
        except SpritewrightError as error:
            return [Outcome(State.FAILED, LOCK_FILE, (), str(error))]
        with suppress(SpritewrightError):  # Without it, the next build is only slower.
            if hashes := self.files.news():
                outputs.writer.write(_HASHES, hashes)
        return []


def _only_loses_sources(job: Job, outputs: Outputs) -> bool:
    """A sheet whose frame or sprite may be back in a moment."""
    sources = composed_keys(job.sources).keys()
    return any(sources < entry.sources.keys() for entry in outputs.lock.entries.get(job.name, ()))


def _held(plan: Plan, outputs: Outputs, files: Fingerprints) -> set[str]:
    """The outputs that would lose a source of which we cannot be sure that it is gone."""
    held = set[str]()
    for name, entries in outputs.lock.entries.items() if plan.unseen else ():
        found = composed_keys(plan.jobs[name].sources) if name in plan.jobs else {}
        for entry in entries:
            lost = {source: "" for source in entry.sources if source not in found}
            if lost and files.exists(name) and plan.is_in_doubt(entry._replace(sources=lost)):
                held.add(name)
    return held
