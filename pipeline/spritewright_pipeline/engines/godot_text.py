"""Splits a .tres file into sections and properties, and leaves every value as it is written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from spritewright_pipeline.engines.godot_resource import STRING

_TOKEN = re.compile(rf"{STRING}|[][(){{}}\n]", re.DOTALL)
_PROPERTY = re.compile(rf"({STRING}|[^\s=]+) *= *(.+)", re.DOTALL)
_COMMENT = re.compile(rf"({STRING})|^;.*?$", re.DOTALL | re.MULTILINE)


@dataclass
class Section:
    heading: str
    properties: dict[str, str] = field(default_factory=dict)


def parse_sections(text: str) -> list[Section]:
    """Raises ValueError or LookupError if it cannot be understood, as after a merge conflict."""
    sections = list[Section]()
    for statement in filter(None, map(str.strip, _statements(text))):
        if statement.startswith("["):
            sections.append(Section(statement))
        elif found := _PROPERTY.fullmatch(statement):
            sections[-1].properties[found[1]] = found[2]
        else:
            raise ValueError
    if sections[-1].heading != "[resource]":
        raise ValueError
    return sections


def sections_text(sections: list[Section]) -> str:
    return "\n".join(
        f"{one.heading}\n" + "".join(f"{key} = {value}\n" for key, value in one.properties.items())
        for one in sections
    )


def _statements(text: str) -> Iterator[str]:
    """A line break ends one, unless it is within a string or brackets."""
    text, start, depth = _COMMENT.sub(r"\1", text) + "\n", 0, 0
    if "\n=======" in text:
        raise ValueError
    for token in _TOKEN.finditer(text):
        depth += (token[0] in "[({") - (token[0] in "])}")
        if token[0] == "\n" and not depth:
            yield text[start : token.start()]
            start = token.end()
    if depth:
        raise ValueError
