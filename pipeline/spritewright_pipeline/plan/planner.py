"""Every output that the rules call for."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from spritewright.batch.clashes import grouped_by_name
from spritewright.formats.kinds import VIDEO_OUTPUTS, VIDEO_SUFFIXES
from spritewright_pipeline.engines import engine_around
from spritewright_pipeline.names import as_on_disk, composed, is_text, is_within, joined, suffix_of
from spritewright_pipeline.outcome import Outcome, State, remark
from spritewright_pipeline.plan.groups import join_groups
from spritewright_pipeline.plan.jobs import Group, Job, Sprite
from spritewright_pipeline.plan.scan import scan
from spritewright_pipeline.plan.sprites import folder_name, sparing_references, sprites_of
from spritewright_pipeline.plan.unused import idle_keys, unused_overrides
from spritewright_pipeline.rules.project import Project, Rule
from spritewright_pipeline.state.fingerprints import Fingerprints
from spritewright_pipeline.state.lock import Entry, Lock


@dataclass
class Plan:
    """Below each of `unseen`, a source that is not found may still exist: think of a lost drive.

    `old_outputs` lie among the sources since an output folder changed. `unread` are the rules with
    a folder or link that was refused, and `sources` the real names of all the art.
    """

    jobs: dict[str, Job] = field(default_factory=dict)
    groups: list[Group] = field(default_factory=list)
    remarks: list[Outcome] = field(default_factory=list)
    unseen: list[str] = field(default_factory=list)
    rules_with_art: list[Rule] = field(default_factory=list)
    rules_without: list[Rule] = field(default_factory=list)
    old_outputs: set[str] = field(default_factory=set)
    unread: dict[Rule, str] = field(default_factory=dict)
    sources: set[str] = field(default_factory=set)

    def is_in_doubt(self, entry: Entry) -> bool:
        """Also after a slip in a rule's `source`, when nothing leads to the entry's sources."""
        unseen = map(composed, self.unseen)
        if any(is_within(source, folder) for folder in unseen for source in entry.sources):
            return True
        return any(is_within(entry.name, rule.output) for rule in self.rules_without) and not any(
            is_within(source, composed(rule.source))
            for rule in self.rules_with_art
            for source in entry.sources
        )


def make_plan(project: Project, files: Fingerprints, lock: Lock) -> Plan:
    plan = Plan(old_outputs=_old_outputs(project, lock))
    engine_at = cache(lambda output: engine_around(project.root / output))
    for rule in project.rules:
        found = scan(rule, project, files, plan.old_outputs)
        plan.sources.update(joined(rule.real_source, name) for name in found.art)
        plan.unread |= {rule: found.unseen[0]} if found.unseen else {}
        plan.remarks += [*found.remarks, *unused_overrides(rule, found.art)]
        plan.remarks += idle_keys(rule, found.art)
        plan.unseen += [rule.source] if found.is_empty else found.unseen
        (plan.rules_without if found.is_empty else plan.rules_with_art).append(rule)
        if found.is_empty and not found.unseen:
            plan.remarks.append(remark(State.NOTE, rule.source, "this folder holds no art"))
        sprites = list(sprites_of(rule, found.art, files))
        for sprite in sprites:
            sprite.recipe = sparing_references(sprite.recipe, sprite.sources, project)
            _place(sprite, rule, project.root, plan.jobs, engine_at)
        plan.groups += join_groups(sprites, rule, project)
    _refuse_clashes(plan.jobs.values())
    _refuse_outputs_among_sources(plan.jobs.values(), project)
    return plan


def _place(
    sprite: Sprite, rule: Rule, root: Path, jobs: dict[str, Job], engine_at: Callable[[str], str]
) -> None:
    settings, suffix = sprite.recipe.settings, suffix_of(next(iter(sprite.sources)))
    is_atlas = bool(settings.atlas) and suffix not in VIDEO_SUFFIXES
    if is_atlas:
        file = f"{folder_name(rule) if settings.atlas is True else settings.atlas}.png"
    elif suffix in VIDEO_SUFFIXES:
        file = sprite.name + (suffix if suffix in VIDEO_OUTPUTS else ".mkv")
    else:
        file = f"{sprite.name}.{settings.game.format}"
    name = as_on_disk(composed(joined(rule.output, file)), root)
    if name not in jobs:
        engine = engine_at(rule.output) if settings.game.engine == "auto" else settings.game.engine
        jobs[name] = Job(name, [], engine, is_atlas)
    jobs[name].sprites.append(sprite)
    jobs[name].is_atlas &= is_atlas
    if (is_atlas or jobs[name].engine != "none") and not is_text(sprite.name):
        source = next(iter(sprite.sources))
        sprite.problem = f"{source}: an engine cannot use this name, which is not UTF-8; rename it"


def _old_outputs(project: Project, lock: Lock) -> set[str]:
    """An output whose own source folder has left the rules is art like any other."""
    folders = [composed(rule.source) for rule in project.rules]
    return {
        output
        for name, entries in lock.entries.items()
        if project.is_among_sources(name)
        if any(is_within(source, folder) for source in entries[-1].sources for folder in folders)
        for output in lock.hashes(name)
    }


def _refuse_clashes(jobs: Iterable[Job]) -> None:
    for first, *others in grouped_by_name(jobs, lambda job: job.name):
        is_mixed = first.is_atlas and _mixes_tiles_and_sprites(first)
        if others or is_mixed or (len(first.sprites) > 1 and not first.is_atlas):
            _clash([sprite for job in (first, *others) for sprite in job.sprites], first.name)
        elif first.is_atlas:
            first.sprites.sort(key=lambda sprite: sprite.name)
            for alike in grouped_by_name(first.sprites, lambda sprite: sprite.name):
                if len(alike) > 1:
                    _clash(alike, f"{alike[0].name} in {first.name}")


def _mixes_tiles_and_sprites(job: Job) -> bool:
    return len({sprite.recipe.settings.tiling is None for sprite in job.sprites}) > 1


def _clash(alike: list[Sprite], output: str) -> None:
    sources = " and ".join(next(iter(sprite.sources)) for sprite in alike)
    problem = f"{sources} would both become {output}; rename or exclude one"
    for sprite in alike:
        sprite.problem = problem


def _refuse_outputs_among_sources(jobs: Iterable[Job], project: Project) -> None:
    if not any(is_within(a.real_source, b.output) for a in project.rules for b in project.rules):
        return
    for job in jobs:
        if project.is_among_sources(job.name):
            for sprite in job.sprites:
                sprite.problem = f"{job.name} would lie among the sources; name another output"
