"""A project's rules, once they are read and found sound."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from spritewright.errors import OptionError
from spritewright_pipeline.names import is_within
from spritewright_pipeline.rules.globs import Globs
from spritewright_pipeline.rules.recipe import Recipe
from spritewright_pipeline.state.lock import MadePalette

RULES_FILE = "spritewright.toml"


class Override(NamedTuple):
    label: str
    matches: Globs
    keys: frozenset[str]


@dataclass(frozen=True, eq=False)
class Rule:
    """`source` is as typed, for the lock file. `real_source` and `output` pass through no link.

    `keys` are those written in the rule itself, and not inherited.
    """

    source: str
    real_source: str
    output: str
    includes: Globs
    excludes: Globs
    keys: frozenset[str]
    overrides: tuple[Override, ...]
    recipe: Callable[[tuple[int, ...]], Recipe]
    """For a source that the overrides with these indices match."""

    def overrides_of(self, name: str) -> tuple[int, ...]:
        return tuple(index for index, one in enumerate(self.overrides) if one.matches(name))

    def takes(self, name: str) -> bool:
        return self.includes(name) and not self.excludes(name)


class SharedPalette(NamedTuple):
    """`limit` is the most colours that a build gives it, and `colors` are those that it has.

    It has a `record` while it is as a build wrote it.
    """

    file: Path
    limit: int
    colors: list[list[int]]
    record: MadePalette | None

    @property
    def is_made(self) -> bool:
        return bool(self.colors)


@dataclass(frozen=True)
class Project:
    """`references` are the other files that the rules depend on, such as palettes.

    `finished_art` has the hash of each picture that sketches are coloured like. `table` is the
    rules' file as it was read.
    """

    root: Path
    rules: tuple[Rule, ...]
    palette: SharedPalette | None
    references: tuple[Path, ...]
    finished_art: frozenset[str]
    table: dict[str, Any]

    @property
    def awaits_palette(self) -> bool:
        return self.palette is not None and not self.palette.is_made

    def is_among_sources(self, name: str) -> bool:
        """Whether a scan would come by this file. It leaves out output folders on its way."""
        return any(
            is_within(name, rule.real_source)
            and not any(
                is_within(other.output, rule.real_source) and is_within(name, other.output)
                for other in self.rules
            )
            for rule in self.rules
        )


def find_root(named: Path | None) -> Path:
    """The folder with the rules. Unless one is named, the search goes up from the current one."""
    if named is not None and named.name == RULES_FILE:
        named = named.parent
    start = (named or Path()).resolve()
    for folder in (start,) if named else (start, *start.parents):
        if (folder / RULES_FILE).is_file():
            return folder
    raise OptionError(f"{start} has no {RULES_FILE}; `spritewright init` writes one")
