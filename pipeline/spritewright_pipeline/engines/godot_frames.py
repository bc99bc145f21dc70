"""Brings a SpriteFrames file in line with its sheet, and keeps what was changed in the editor.

The file carries a hash of each value that we last gave it. A value is replaced only when ours has
changed since. Other values, other animations, other resources and the uid stay. What has to go,
since its frames have left the sheet, waits in `Absent` for their return.
"""

import json
import re
from collections.abc import Mapping
from typing import Any

from spritewright.atlas.godot import frame_id_prefix
from spritewright.errors import SpritewrightError
from spritewright_pipeline.engines.godot_resource import (
    FRAMES,
    STRING,
    TEXTURE,
    Animation,
    Resource,
    name_literal,
    parse_resource,
)
from spritewright_pipeline.state.absent import Absent
from spritewright_pipeline.state.fingerprints import digest_of

_OUR_FRAME = re.compile(r'"(frame_[0-9a-f]{10}_\d+)"')
_OUR_SHEET = re.compile(r'"sheet(?:_\d+)?"')
_PREFIX = re.compile(r"frame_[0-9a-f]{10}_")


def merged(new: str, old: str | None, renames: Mapping[str, str] | None, absent: Absent) -> str:
    """`renames` are from old names to new. Without them, the file is of one animation.

    Raises ValueError or LookupError if `old` is not a file of ours that can still be understood.
    """
    ours = parse_resource(new)
    ours.hashes = {name: _hashes(animation) for name, animation in ours.animations.items()}
    if old is None:
        return ours.text()
    theirs = parse_resource(old)
    if not theirs.hashes:
        raise ValueError
    if renames is None:
        pairs = zip(theirs.hashes, ours.hashes, strict=False) if len(theirs.hashes) == 1 else ()
        renames = {json.loads(before[1:]): json.loads(after[1:]) for before, after in pairs}
    _refill_lists(theirs, absent)
    _bring_back(theirs, [*ours.animations, *map(name_literal, renames)], absent)
    _rename(ours, theirs, renames, absent)
    _merge_animations(ours, theirs, absent)
    _drop_missing_frames(ours, theirs, absent)
    _merge_sections(ours, theirs, absent)
    return theirs.text()


def _refill_lists(theirs: Resource, absent: Absent) -> None:
    """Puts frames that were away back in their lists, unless the user has rearranged a list."""
    present = _frame_ids(theirs)
    for name, full in absent.full_lists.items():
        frames = theirs.animations[name][FRAMES] if name in theirs.animations else None
        shown = [frame[TEXTURE] for frame in full if _frame_id(frame) in present]
        if frames is not None and shown == [frame[TEXTURE] for frame in frames]:
            rest = iter(frames)
            refilled = [next(rest) if _frame_id(frame) in present else frame for frame in full]
            theirs.animations[name][FRAMES] = refilled


def _bring_back(theirs: Resource, wanted: list[str], absent: Absent) -> None:
    for name in wanted:
        saved = absent.animations.pop(name, None)
        if saved and name not in theirs.hashes and name not in theirs.animations:
            animation, theirs.hashes[name] = saved
            theirs.animations |= {name: animation} if animation else {}


def _rename(ours: Resource, theirs: Resource, renames: Mapping[str, str], absent: Absent) -> None:
    prefixes = {}
    for before, after in renames.items():
        old, new = name_literal(before), name_literal(after)
        if old not in theirs.hashes or new in theirs.hashes:
            continue
        if old in theirs.animations:  # Or the user has deleted it, or renamed it already.
            _check_free(new, theirs)
            theirs.animations[new] = theirs.animations.pop(old)
        prefixes[frame_id_prefix(before)] = frame_id_prefix(after)
        hashes = theirs.hashes[new] = theirs.hashes.pop(old)
        back = {frame_id_prefix(after): frame_id_prefix(before)}
        if _hashes(_with_ids(ours.animations[new], back))[FRAMES] == hashes.get(FRAMES):
            hashes[FRAMES] = ours.hashes[new][FRAMES]
    theirs.animations = _with_ids(theirs.animations, prefixes)
    absent.animations = _with_ids(absent.animations, prefixes)


def _merge_animations(ours: Resource, theirs: Resource, absent: Absent) -> None:
    for name in theirs.hashes.keys() - ours.animations.keys():
        absent.animations[name] = [theirs.animations.pop(name, None), theirs.hashes[name]]
    for name, animation in ours.animations.items():
        if name not in theirs.hashes:
            _check_free(name, theirs)
            theirs.animations[name] = dict(animation)
        elif kept := theirs.animations.get(name):  # Or it was deleted, or renamed, in the editor.
            before, now = theirs.hashes[name], ours.hashes[name]
            changes = {
                key: value for key, value in animation.items() if now[key] != before.get(key)
            }
            if FRAMES in changes:
                if _hashes(kept)[FRAMES] != before[FRAMES]:
                    absent.edited_lists[before[FRAMES]] = kept[FRAMES]
                changes[FRAMES] = absent.edited_lists.pop(now[FRAMES], changes[FRAMES])
            kept |= changes
    theirs.hashes = ours.hashes


def _check_free(name: str, theirs: Resource) -> None:
    if name in theirs.animations:
        cause = f"kept, since a sprite would replace your animation {name[1:]}; rename either"
        raise SpritewrightError(cause)


def _drop_missing_frames(ours: Resource, theirs: Resource, absent: Absent) -> None:
    present, absent.full_lists = _frame_ids(ours), {}
    for name, animation in theirs.animations.items():
        full = animation[FRAMES]
        animation[FRAMES] = [frame for frame in full if _frame_id(frame) in present]
        if len(animation[FRAMES]) < len(full):
            absent.full_lists[name] = full


def _merge_sections(ours: Resource, theirs: Resource, absent: Absent) -> None:
    """Godot wants the external resources first, and fails on one whose file has gone."""
    sheets = [one for one in ours.sections if one.startswith("[ext_resource")]
    frames = ours.sections[len(sheets) :]
    others = [one for one in theirs.sections if not _OUR_FRAME.search(one.partition("\n")[0])]
    inner = [one for one in others if not one.startswith("[ext_resource")]
    outer = {re.findall(rf" id=({STRING})", one)[-1]: one for one in others if one not in inner}
    outer = absent.resources | outer
    pages = [key for key in outer if _OUR_SHEET.fullmatch(key)]
    for key in pages:
        del outer[key]
        if not any(one.endswith(f" id={key}]") for one in sheets):  # The page has gone.
            inner = [one.replace(f"ExtResource({key})", 'ExtResource("sheet")') for one in inner]
    used = set(re.findall(rf"ExtResource\(({STRING})\)", "".join([*inner, theirs.body()])))
    absent.resources = {key: one for key, one in outer.items() if key not in used}
    needed = [one for key, one in outer.items() if key in used]
    theirs.sections = [*sheets, *needed, *frames, *inner]


def _hashes(animation: Animation) -> dict[str, str]:
    return {key: digest_of(value)[:8] for key, value in animation.items()}


def _with_ids(value: Any, prefixes: Mapping[str, str]) -> Any:
    """A copy, whose frames have the ids of their renamed sprites."""
    return json.loads(_PREFIX.sub(lambda old: prefixes.get(old[0], old[0]), json.dumps(value)))


def _frame_ids(resource: Resource) -> set[str]:
    """With "", which stands for every frame that is the user's."""
    return {"", *_OUR_FRAME.findall("".join(resource.sections))}


def _frame_id(frame: dict[str, Any]) -> str:
    found = _OUR_FRAME.search(frame[TEXTURE] or "")
    return found[1] if found else ""
