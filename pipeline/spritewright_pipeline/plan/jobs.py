"""The units of work."""

from dataclasses import dataclass

from spritewright_pipeline.rules.keys import Tiling
from spritewright_pipeline.rules.recipe import Recipe
from spritewright_pipeline.state.fingerprints import digest_of


@dataclass(frozen=True, eq=False)
class Group:
    """The sprites of a folder that share a scale, a canvas and a palette.

    `members` are the sources of each, and `recipe` is the one that most of them have.
    """

    folder: str
    members: tuple[tuple[str, ...], ...]
    recipe: Recipe

    @property
    def key(self) -> tuple[str, str]:
        """As the lock file has it. Under other rules, the folder is another group."""
        return self.folder, self.recipe.choices[:8]


@dataclass(eq=False, slots=True)
class Sprite:
    """A still or an animation. `sources` are names and their hashes, in the order of the frames.

    `problem` says why it cannot be made, where that is known without reading it.
    """

    name: str
    sources: dict[str, str]
    recipe: Recipe
    is_sequence: bool = False
    problem: str = ""
    group: Group | None = None

    @property
    def digests(self) -> list[str]:
        """Each stands for an up-to-date result. A new result gets the last."""
        return [digest_of([list(self.sources.values()), one]) for one in self.recipe.digests]


@dataclass(eq=False, slots=True)
class Job:
    """The output `name` with the files that go with it: one sprite, or an atlas of many."""

    name: str
    sprites: list[Sprite]
    engine: str
    is_atlas: bool = False

    @property
    def tiling(self) -> Tiling | None:
        """Only a tile set has one. In all else, it is an atlas."""
        return self.sprites[0].recipe.settings.tiling if self.is_atlas else None

    @property
    def sources(self) -> dict[str, str]:
        return {name: digest for sprite in self.sprites for name, digest in sprite.sources.items()}

    @property
    def recipes(self) -> tuple[str, ...]:
        """Each stands for an up-to-date output. A new output gets the last."""
        if not self.is_atlas:
            return self.sprites[0].recipe.digests
        packing = self.sprites[0].recipe.settings.packing.as_json()
        if self.tiling:
            packing = {"tileset": self.tiling.as_json()}
        members = [(sprite.name, sprite.recipe.digests) for sprite in self.sprites]
        return tuple(
            digest_of([packing, [(name, own[min(step, len(own) - 1)]) for name, own in members]])
            for step in range(max(len(own) for _, own in members))
        )

    @property
    def choices(self) -> str:
        own = [sprite.recipe.choices for sprite in self.sprites]
        return (digest_of(own) if self.is_atlas else own[0])[:8]
