"""Reads and writes the text of a SpriteFrames file, as far as a merge needs it."""

import json
import re
from dataclasses import dataclass
from typing import Any, TypeAlias

MARK = "metadata/_spritewright"
_FORMAT_VERSION = 1

STRING = r'"(?:[^"\\]|\\.)*"'
_LITERAL = re.compile(rf"(?:Sub|Ext)Resource\({STRING}\)|&{STRING}|{STRING}")
_ANIMATIONS = re.compile(r"^animations = (\[\]|\[.*?^\}\])\n", re.MULTILINE | re.DOTALL)
_MARK = re.compile(rf"^{MARK} = ({STRING})\n?", re.MULTILINE)

Animation: TypeAlias = dict[str, Any]
"""As JSON, in which every string is the Godot literal that it stands for, quotes and all."""
NAME, FRAMES, TEXTURE = '"name"', '"frames"', '"texture"'


@dataclass
class Resource:
    """`animations` and `hashes` go by the literal of the animation's name."""

    header: str
    sections: list[str]
    animations: dict[str, Animation]
    properties: str
    hashes: dict[str, dict[str, str]]

    def body(self) -> str:
        animations = ", ".join(_written(self.animations[name]) for name in sorted(self.animations))
        record = json.dumps({"format_version": _FORMAT_VERSION, "hashes": self.hashes})
        mark = f"{MARK} = {json.dumps(record)}\n"
        return f"[resource]\nanimations = [{animations}]\n{self.properties}{mark}"

    def text(self) -> str:
        header = re.sub(r" load_steps=\d+", "", self.header)
        return "\n\n".join([header, *self.sections, self.body()])


def name_literal(name: str) -> str:
    return "&" + json.dumps(name, ensure_ascii=False)


def parse_resource(text: str) -> Resource:
    """Raises ValueError or LookupError if it cannot be understood."""
    header, *sections, body = re.split(r"\n+(?=\[(?:ext_|sub_)?resource[ \]])", text)
    listed, mark = _ANIMATIONS.search(body), _MARK.search(body)
    if listed is None or "\n=======" in text:
        raise ValueError
    animations = json.loads(_LITERAL.sub(lambda literal: json.dumps(literal[0]), listed[1]))
    record = json.loads(json.loads(mark[1])) if mark else {}
    if record.get("format_version", _FORMAT_VERSION) != _FORMAT_VERSION:
        raise ValueError
    properties = _MARK.sub("", _ANIMATIONS.sub("", body)).removeprefix("[resource]\n")
    by_name = {_as_we_spell(animation[NAME]): animation for animation in animations}
    return Resource(header, sections, by_name, properties, record.get("hashes", {}))


def _as_we_spell(literal: str) -> str:
    """Godot escapes an apostrophe when it saves a name."""
    return re.sub(r"\\(.)", lambda escape: "'" if escape[1] == "'" else escape[0], literal)


def _written(value: object) -> str:
    """Laid out as Godot does it."""
    if isinstance(value, dict):
        return "{\n" + ",\n".join(f"{key}: {_written(one)}" for key, one in value.items()) + "\n}"
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]"
    return value if isinstance(value, str) else json.dumps(value)
