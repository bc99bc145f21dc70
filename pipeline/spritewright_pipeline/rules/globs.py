"""Globs as in .gitignore, but blind to letter case, so that they mean the same on every system."""

from collections.abc import Callable
from typing import TypeAlias

from spritewright.batch.clashes import folded
from spritewright.errors import OptionError

Globs: TypeAlias = Callable[[str], bool]


def parse_globs(key: str, value: object) -> Globs:
    from pathspec import GitIgnoreSpec

    patterns = [value] if isinstance(value, str) else value
    complaint = f'Key {key} takes a glob or a list of them, such as ["*.psd"], not {value!r}.'
    if not isinstance(patterns, list) or not all(isinstance(line, str) for line in patterns):
        raise OptionError(complaint)
    try:
        spec = GitIgnoreSpec.from_lines(folded(line).removeprefix("./") for line in patterns)
    except ValueError as error:
        raise OptionError(complaint) from error
    return lambda name: spec.match_file(folded(name))
