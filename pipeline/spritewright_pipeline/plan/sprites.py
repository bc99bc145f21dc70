"""Turns a rule's files into sprites, grouping numbered frames where the rule asks."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from spritewright.formats.kinds import ASEPRITE_SUFFIXES, VIDEO_SUFFIXES, without_exported
from spritewright_pipeline.names import composed, joined, stem_of, suffix_of
from spritewright_pipeline.plan.jobs import Sprite
from spritewright_pipeline.rules.project import Project, Rule
from spritewright_pipeline.rules.recipe import Coloring, Recipe
from spritewright_pipeline.state.fingerprints import Fingerprints, digest_of

_NUMBERED = re.compile(r"(.*?)[ _.-]*\(?([0-9]+)\)?", re.DOTALL)


def sprites_of(rule: Rule, art: list[str], files: Fingerprints) -> Iterator[Sprite]:
    """An animation is made by the recipe of its first frame."""
    animations: dict[str, list[tuple[int, str]]] = {}
    singles = []
    for name in without_exported(art):
        recipe = _recipe(rule, name)
        is_frame = recipe.options.sequence and suffix_of(name) not in VIDEO_SUFFIXES
        if is_frame and (numbered := _NUMBERED.fullmatch(composed(stem_of(name)))):
            animation = numbered[1].rstrip("/") or folder_name(rule)
            animations.setdefault(animation, []).append((int(numbered[2]), name))
        else:
            singles.append((name, recipe))
    for name, recipe in singles:
        # An Aseprite file may also have been exported as numbered frames.
        if suffix_of(name) not in ASEPRITE_SUFFIXES or composed(stem_of(name)) not in animations:
            source = joined(rule.source, name)
            yield Sprite(composed(stem_of(name)), {source: files.digest(source)}, recipe)
    for animation, frames in animations.items():
        frames.sort()
        sources = [joined(rule.source, name) for _, name in frames]
        hashes = {source: files.digest(source) for source in sources}
        sprite = Sprite(animation, hashes, _recipe(rule, frames[0][1]), is_sequence=True)
        for index in range(1, len(frames)):
            if frames[index][0] == frames[index - 1][0]:
                sprite.problem = (
                    f"{sources[index - 1]} and {sources[index]} are one frame; rename one"
                )
        yield sprite


def sparing_references(recipe: Recipe, sources: dict[str, str], project: Project) -> Recipe:
    """A reference is no sketch, even where it lies among them or is a frame of their animation."""
    if (coloring := recipe.coloring) is None:
        return recipe
    names = [name for name, digest in sources.items() if digest in project.finished_art]
    if len(names) == len(sources):
        return replace(recipe, coloring=None)
    if not names:
        return recipe
    digest = digest_of([coloring.digest, [sources[name] for name in names]])
    paths = tuple(project.root / name for name in names)
    return replace(recipe, coloring=Coloring(coloring.options, digest, paths))


def folder_name(rule: Rule) -> str:
    """Never the name of the project's own folder, which differs from clone to clone."""
    return composed(posixpath.basename(rule.source)).strip(".") or "sprites"


def _recipe(rule: Rule, name: str) -> Recipe:
    return rule.recipe(rule.overrides_of(name))
