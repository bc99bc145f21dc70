"""Brings a SpriteFrames file in line with its sheet, and keeps what was changed in the editor.

The file carries a hash of each value that we last gave it. A value is replaced only when ours has
changed since. Other values, other animations, other resources and the uid stay.
"""

import json
import re
from dataclasses import dataclass
from typing import Any, TypeAlias

from spritewright_pipeline.state.fingerprints import digest_of

MARK = "metadata/_spritewright"
_FORMAT_VERSION = 1

_STRING = r'"(?:[^"\\]|\\.)*"'
_LITERAL = re.compile(rf"(?:Sub|Ext)Resource\({_STRING}\)|&{_STRING}|{_STRING}")
_ANIMATIONS = re.compile(r"^animations = (\[\]|\[.*?^\}\])\n", re.MULTILINE | re.DOTALL)
_MARK = re.compile(rf"^{MARK} = ({_STRING})\n?", re.MULTILINE)
_OUR_FRAME = re.compile(r'"(frame_[0-9a-f]{10}_\d+)"')

_Animation: TypeAlias = dict[str, Any]
"""As JSON, in which every string is the Godot literal that it stands for, quotes and all."""
_NAME, _FRAMES, _TEXTURE = '"name"', '"frames"', '"texture"'


@dataclass
class _Resource:
    header: str
    sections: list[str]
    animations: dict[str, _Animation]
    properties: str
    hashes: dict[str, dict[str, str]]


def merged(new: str, old: str | None) -> str:
    """Raises ValueError if `old` is not a file of ours that can still be understood."""
    ours = _parse(new)
    theirs = ours if old is None else _parse(old)
    if old is not None and not theirs.hashes:
        raise ValueError
    hashes = {
        name: {key: digest_of(value)[:8] for key, value in animation.items()}
        for name, animation in ours.animations.items()
    }
    _follow_renaming(ours, theirs)
    animations = _merge_animations(ours, theirs, hashes)
    record = json.dumps({"format_version": _FORMAT_VERSION, "hashes": hashes})
    body = f"[resource]\nanimations = [{', '.join(map(_written, animations))}]\n"
    body += f"{theirs.properties}{MARK} = {json.dumps(record)}\n"
    header = re.sub(r" load_steps=\d+", "", theirs.header)
    return "\n\n".join([header, *_merge_sections(ours, theirs, body), body])


def _follow_renaming(ours: _Resource, theirs: _Resource) -> None:
    """When one animation went and one came, the new one takes over what was set for the old."""
    gone = theirs.hashes.keys() & theirs.animations.keys() - ours.animations.keys()
    come = ours.animations.keys() - theirs.hashes.keys()
    if len(gone) == len(come) == 1:
        (old,), (new,) = gone, come
        theirs.animations[new] = theirs.animations.pop(old)
        theirs.hashes[new] = theirs.hashes.pop(old)


def _merge_animations(
    ours: _Resource, theirs: _Resource, hashes: dict[str, dict[str, str]]
) -> list[_Animation]:
    kept = {name: one for name, one in theirs.animations.items() if name not in theirs.hashes}
    for name, animation in ours.animations.items():
        if name not in theirs.hashes:
            kept[name] = animation
        elif name in theirs.animations:  # Or it was deleted, or renamed, in the editor.
            changed = (
                key for key in animation if hashes[name][key] != theirs.hashes[name].get(key)
            )
            kept[name] = theirs.animations[name] | {key: animation[key] for key in changed}
    alive = {"", *_OUR_FRAME.findall("".join(ours.sections))}
    for animation in kept.values():
        frames = animation[_FRAMES]
        animation[_FRAMES] = [frame for frame in frames if _frame_id(frame[_TEXTURE]) in alive]
    return [kept[name] for name in sorted(kept)]


def _merge_sections(ours: _Resource, theirs: _Resource, body: str) -> list[str]:
    """Godot wants the external resources first, and fails on one whose file has gone."""
    sheet, *frames = ours.sections
    others = [one for one in theirs.sections if not _frame_id(one.partition("\n")[0])]
    inner = [one for one in others if not one.startswith("[ext_resource")]
    used = set(re.findall(rf"ExtResource\(({_STRING})\)", "".join([*inner, body]))) - {'"sheet"'}
    outer = [one for one in others if one not in inner and any(f" id={id}" in one for id in used)]
    return [sheet, *outer, *frames, *inner]


def _frame_id(text: str | None) -> str:
    found = _OUR_FRAME.search(text or "")
    return found[1] if found else ""


def _parse(text: str) -> _Resource:
    header, *sections, body = re.split(r"\n+(?=\[(?:ext_|sub_)?resource[ \]])", text)
    listed, mark = _ANIMATIONS.search(body), _MARK.search(body)
    if listed is None or "\n=======" in text:
        raise ValueError
    animations = json.loads(_LITERAL.sub(lambda literal: json.dumps(literal[0]), listed[1]))
    record = json.loads(json.loads(mark[1])) if mark else {}
    if record.get("format_version", _FORMAT_VERSION) != _FORMAT_VERSION:
        raise ValueError
    properties = _MARK.sub("", _ANIMATIONS.sub("", body)).removeprefix("[resource]\n")
    by_name = {animation[_NAME]: animation for animation in animations}
    return _Resource(header, sections, by_name, properties, record.get("hashes", {}))


def _written(value: object) -> str:
    """Laid out as Godot does it."""
    if isinstance(value, dict):
        return "{\n" + ",\n".join(f"{key}: {_written(one)}" for key, one in value.items()) + "\n}"
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]"
    return value if isinstance(value, str) else json.dumps(value)
