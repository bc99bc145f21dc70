"""Finds the sprites that are drawn together: those of one folder, where a rule says so."""

import posixpath
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from spritewright.formats.kinds import VIDEO_SUFFIXES
from spritewright_pipeline.names import composed, joined, suffix_of
from spritewright_pipeline.plan.jobs import Group, Sprite
from spritewright_pipeline.rules.project import Rule
from spritewright_pipeline.state.fingerprints import digest_of


def join_groups(sprites: Iterable[Sprite], rule: Rule) -> list[Group]:
    """Each member's recipe comes to depend on all of them, so a change to one redraws the rest."""
    folders: dict[str, list[Sprite]] = {}
    for sprite in sprites:
        if sprite.recipe.options.together and not sprite.problem and not _is_video(sprite):
            folders.setdefault(posixpath.dirname(sprite.name), []).append(sprite)
    return [
        _join(composed(joined(rule.source, folder) if folder else rule.source), members)
        for folder, members in folders.items()
    ]


def _join(folder: str, members: list[Sprite]) -> Group:
    # By content, so that a new name changes no pixel.
    members.sort(key=lambda sprite: list(sprite.sources.values()))
    [(choices, _)] = Counter(sprite.recipe.choices for sprite in members).most_common(1)
    recipe = next(sprite.recipe for sprite in members if sprite.recipe.choices == choices)
    group = Group(folder, tuple(tuple(sprite.sources) for sprite in members), recipe)
    digest = digest_of([choices, [list(sprite.sources.values()) for sprite in members]])
    for sprite in members:
        sprite.group, sprite.recipe = group, replace(sprite.recipe, company=digest)
    return group


def _is_video(sprite: Sprite) -> bool:
    return suffix_of(next(iter(sprite.sources))) in VIDEO_SUFFIXES
