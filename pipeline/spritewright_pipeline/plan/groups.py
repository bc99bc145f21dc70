"""Finds the sprites that are drawn together: those of one folder, where a rule says so."""

import posixpath
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from spritewright.formats.kinds import VIDEO_SUFFIXES
from spritewright_pipeline.names import composed, joined, suffix_of
from spritewright_pipeline.plan.jobs import Group, Sprite
from spritewright_pipeline.plan.sprites import sparing_references
from spritewright_pipeline.rules.project import Project, Rule
from spritewright_pipeline.rules.recipe import Recipe
from spritewright_pipeline.state.fingerprints import digest_of


def join_groups(sprites: Iterable[Sprite], rule: Rule, project: Project) -> list[Group]:
    """Each member's recipe comes to depend on all of them, so a change to one redraws the rest."""
    folders: dict[str, list[Sprite]] = {}
    for sprite in sprites:
        if sprite.recipe.options.together and not sprite.problem and not _is_video(sprite):
            folders.setdefault(posixpath.dirname(sprite.name), []).append(sprite)
    return [
        _join(composed(joined(rule.source, folder) if folder else rule.source), members, project)
        for folder, members in folders.items()
    ]


def _join(folder: str, members: list[Sprite], project: Project) -> Group:
    # By content, so that a new name changes no pixel.
    members.sort(key=lambda sprite: list(sprite.sources.values()))
    recipe = _usual_recipe(members, project)
    group = Group(folder, tuple(tuple(sprite.sources) for sprite in members), recipe)
    art = [list(sprite.sources.values()) for sprite in members]
    digest = digest_of([recipe.choices, recipe.coloring and recipe.coloring.digest, art])
    for sprite in members:
        sprite.group, sprite.recipe = group, replace(sprite.recipe, company=digest)
    return group


def _usual_recipe(members: list[Sprite], project: Project) -> Recipe:
    """It measures them all, so it must colour the sketches and spare a reference among them."""
    [(choices, _)] = Counter(sprite.recipe.choices for sprite in members).most_common(1)
    usual = [sprite.recipe for sprite in members if sprite.recipe.choices == choices]
    recipe = next((one for one in usual if one.coloring), usual[0])
    sources = {name: digest for sprite in members for name, digest in sprite.sources.items()}
    return sparing_references(recipe, sources, project)


def _is_video(sprite: Sprite) -> bool:
    return suffix_of(next(iter(sprite.sources))) in VIDEO_SUFFIXES
