"""Cuts a sheet into sprites in its Unity .meta file, and keeps the cuts in line with the sheet.

Our slices are known by their `spriteID`. Only their rectangles are ours to change, a pivot when
trimming moves it, and a name that we gave. Scenes refer to the `internalID`, which never changes.
Borders stay, as do the user's own slices.
"""

import json
import re
from collections.abc import Callable, Mapping
from itertools import count
from typing import Any, NamedTuple

from spritewright_pipeline.engines.unity_names import (
    name_in,
    value_in,
    with_distinct_names,
    with_name,
    with_name_tables,
)
from spritewright_pipeline.engines.unity_pivots import pivot_lines, with_moved_pivot
from spritewright_pipeline.state.absent import Absent
from spritewright_pipeline.state.fingerprints import digest_of

OURS = "5b417e00"
_SINGLE_SPRITE_ID = 21300000
"""The `internalID` by which scenes refer to a picture that is not sliced."""
_LIST = re.compile(r"^    sprites:(?: \[\])?\n((?:    [- ] .*\n)*)", re.MULTILINE)
_RECT = re.compile(r"^      rect:\n(?:        .*\n)+", re.MULTILINE)


class _Slice(NamedTuple):
    """Frame `number` of `sprite`, or None for a still."""

    sprite: str
    number: int | None
    rect: str
    pivot: str


def sliced(
    meta: str,
    sheet: str,
    earlier: str | None,
    renames: Mapping[str, str] | None,
    absent: Absent,
    is_atlas: bool,
) -> str:
    """`sheet` and `earlier` are the sheet's JSON, as it will be and as it was.

    `renames` are from old names to new. Without them, the sheet is of one animation.
    """
    if (listed := _LIST.search(meta)) is None:
        return meta
    old_names = {new: old for old, new in (renames or {}).items()}
    by_name = is_atlas or has_several(sheet)
    ours = _slices(sheet, by_name)
    before = _slices(earlier, is_atlas or has_several(earlier)) if earlier else {}
    # A sheet's ids change their form when it gains a second tag, or loses it.
    old_ids = {(cut.sprite, cut.number): sprite_id for sprite_id, cut in before.items()}

    def id_before(cut: _Slice) -> str:
        return old_ids.get((cut.sprite, cut.number)) or _id(cut, by_name)

    absent.pivots |= {sprite_id: cut.pivot for sprite_id, cut in before.items()}
    found = re.findall(r"    - .*\n(?:      .*\n)*", listed[1])
    entries = {_our_id(entry) or str(index): entry for index, entry in enumerate(found)}
    absent.slices |= {key: one for key, one in entries.items() if key.startswith(OURS)}
    taken = {value_in(entry, "internalID") for entry in (*found, *absent.slices.values())}
    was_single = not (found or earlier) and "\n  spriteMode: 1\n" in meta
    entries = {key: one for key, one in entries.items() if key in ours or key not in absent.slices}
    settled = set(entries)
    for sprite_id, cut in ours.items():
        old_name = old_names.get(cut.sprite, cut.sprite)
        if entry := _take_over(sprite_id, cut, old_name, id_before, absent):
            entries[sprite_id] = entry
        elif was_single and not entries and not is_atlas:
            entries[sprite_id] = _entry(sprite_id, cut, _SINGLE_SPRITE_ID)
        else:
            first = int(sprite_id[-15:], 16)
            free = next(number for number in count(first) if str(number) not in taken)
            entries[sprite_id] = _entry(sprite_id, cut, free)
        absent.pivots[sprite_id] = cut.pivot
    # A name goes to the slice that has had it, and then to one whose sprite is called just that.
    nested = {sprite_id for sprite_id, cut in ours.items() if "/" in cut.sprite}
    order = sorted(entries, key=lambda key: (key in ours, key not in settled, key in nested))
    entries |= with_distinct_names({key: entries[key] for key in order}, ours)
    text = f"{meta[: listed.start()]}    sprites:\n{''.join(entries.values())}"
    text = with_name_tables(text + meta[listed.end() :], list(entries.values()))
    return text.replace("\n  spriteMode: 1\n", "\n  spriteMode: 2\n") if was_single else text


def has_several(sheet: str | None) -> bool:
    """Whether a sheet's JSON has more than one animation, as that of a source with tags may."""
    return sheet is not None and len(json.loads(sheet)["animations"]) > 1


def _take_over(
    sprite_id: str, cut: _Slice, old_name: str, id_before: Callable[[_Slice], str], absent: Absent
) -> str:
    """The entry that this slice had, brought up to date. A still counts as a first frame."""
    for number in (cut.number,) if cut.number else (cut.number, 0, None):
        for old in (cut._replace(number=number), cut._replace(sprite=old_name, number=number)):
            if entry := absent.slices.pop(old_id := id_before(old), ""):
                entry = with_moved_pivot(entry, absent.pivots.pop(old_id, ""), cut.rect, cut.pivot)
                if name_in(entry) == _name(old) != _name(cut):
                    entry = with_name(entry, _name(cut))
                return _RECT.sub(cut.rect, entry).replace(old_id, sprite_id)
    return ""


def _our_id(entry: str) -> str:
    sprite_id = value_in(entry, "spriteID")
    return sprite_id if sprite_id.startswith(OURS) else ""


def _name(cut: _Slice) -> str:
    return cut.sprite.replace("/", "_") + ("" if cut.number is None else f"_{cut.number}")


def _id(cut: _Slice, by_name: bool) -> str:
    """A lone animation's frames go by number alone, so that renaming it breaks no scene."""
    identity = [cut.sprite] if cut.number is None else [cut.sprite if by_name else "", cut.number]
    return OURS + digest_of(identity)[len(OURS) :]


def _slices(sheet: str, by_name: bool) -> dict[str, _Slice]:
    data = json.loads(sheet)
    numbered = {
        key: (name, number)
        for name, keys in data["animations"].items()
        for number, key in enumerate(keys)
    }
    cuts = []
    for key, frame in data["frames"].items():
        sprite, number = numbered.get(key, (key, None))
        cuts.append(_Slice(sprite, number, *_geometry(frame, data["meta"]["size"]["h"])))
    return {_id(cut, by_name): cut for cut in cuts}


def _geometry(frame: dict[str, Any], sheet_height: int) -> tuple[str, str]:
    """Unity counts upward. The pivot is a point of the untrimmed frame, so that frames line up."""
    box, kept, size = frame["frame"], frame["spriteSourceSize"], frame["sourceSize"]
    sides = {"x": box["x"], "y": sheet_height - box["y"] - box["h"]}
    sides = {"serializedVersion": 2} | sides | {"width": box["w"], "height": box["h"]}
    rect = "      rect:\n" + "".join(f"        {key}: {value}\n" for key, value in sides.items())
    anchor = frame.get("anchor", {"x": 0.5, "y": 0.5})
    x = (size["w"] * anchor["x"] - kept["x"]) / kept["w"]
    y = 1 - (size["h"] * anchor["y"] - kept["y"]) / kept["h"]
    return rect, pivot_lines(x, y)


def _entry(sprite_id: str, cut: _Slice, internal_id: int) -> str:
    return (
        f"    - serializedVersion: 2\n      name: {json.dumps(_name(cut))}\n{cut.rect}{cut.pivot}"
        f"      spriteID: {sprite_id}\n      internalID: {internal_id}\n"
    )
