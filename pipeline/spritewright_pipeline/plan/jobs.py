"""The units of work."""

from dataclasses import dataclass

from spritewright_pipeline.rules.recipe import Recipe
from spritewright_pipeline.state.fingerprints import digest_of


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

    @property
    def digest(self) -> str:
        return digest_of([list(self.sources.values()), self.recipe.digest])


@dataclass(eq=False, slots=True)
class Job:
    """The output `name` with the files that go with it: one sprite, or an atlas of many."""

    name: str
    sprites: list[Sprite]
    engine: str
    is_atlas: bool = False

    @property
    def sources(self) -> dict[str, str]:
        return {name: digest for sprite in self.sprites for name, digest in sprite.sources.items()}

    @property
    def recipe(self) -> str:
        first = self.sprites[0].recipe
        if not self.is_atlas:
            return first.digest
        members = [(sprite.name, sprite.recipe.digest) for sprite in self.sprites]
        return digest_of([first.settings.packing.as_json(), members])
