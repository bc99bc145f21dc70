"""Cuts a sheet into sprites in its Unity .meta file, and keeps the cuts in line with the sheet.

Our slices are known by their `spriteID`. Only their rectangles are ours to change, and a pivot
when trimming moves it. Their names and borders stay, as do the user's own slices.
"""

import json
import re
from typing import Any, NamedTuple

from spritewright_pipeline.state.fingerprints import digest_of

_OURS = "5b417e00"
_CENTRE = "{x: 0.5, y: 0.5}"
_LIST = re.compile(r"^    sprites:(?: \[\])?\n((?:    [- ] .*\n)*)", re.MULTILINE)
_RECT = re.compile(r"^      rect:\n(?:        .*\n)+", re.MULTILINE)
_PIVOT = re.compile(r"^      alignment: .*\n      pivot: .*\n", re.MULTILINE)


class _Slice(NamedTuple):
    name: str
    rect: str
    pivot: str


def sliced(meta: str, sheet: str, earlier: str | None, is_atlas: bool) -> str:
    """`sheet` and `earlier` are the sheet's JSON, as it will be and as it was."""
    if (listed := _LIST.search(meta)) is None:
        return meta
    ours, before = _slices(sheet, is_atlas), _slices(earlier, is_atlas) if earlier else {}
    entries = []
    for entry in re.findall(r"    - .*\n(?:      .*\n)*", listed[1]):
        found = re.search(rf"spriteID: ({_OURS}\w+)", entry)
        if found is None:
            entries.append(entry)
        elif cut := ours.pop(found[1], None):
            old_pivot = before[found[1]].pivot if found[1] in before else _pivot(_CENTRE)
            entry = entry if old_pivot == cut.pivot else _PIVOT.sub(cut.pivot, entry)
            entries.append(_RECT.sub(cut.rect, entry))
    entries += [_entry(sprite_id, cut) for sprite_id, cut in ours.items()]
    return f"{meta[: listed.start()]}    sprites:\n{''.join(entries)}{meta[listed.end() :]}"


def _slices(sheet: str, is_atlas: bool) -> dict[str, _Slice]:
    """A lone animation's frames go by number alone, so that renaming it breaks no scene."""
    data, slices = json.loads(sheet), {}
    names = {
        key: (f"{name}_{number}", [name if is_atlas else "", number])
        for name, keys in data["animations"].items()
        for number, key in enumerate(keys)
    }
    for key, frame in data["frames"].items():
        name, identity = names.get(key, (key, [key]))
        cut = _slice(name.replace("/", "_"), frame, data["meta"]["size"]["h"])
        slices[_OURS + digest_of(identity)[len(_OURS) :]] = cut
    return slices


def _slice(name: str, frame: dict[str, Any], sheet_height: int) -> _Slice:
    """Unity counts upward. The pivot is the untrimmed frame's centre, so that frames line up."""
    box, kept, size = frame["frame"], frame["spriteSourceSize"], frame["sourceSize"]
    sides = {"x": box["x"], "y": sheet_height - box["y"] - box["h"]}
    sides = {"serializedVersion": 2} | sides | {"width": box["w"], "height": box["h"]}
    rect = "      rect:\n" + "".join(f"        {key}: {value}\n" for key, value in sides.items())
    x, y = (size["w"] / 2 - kept["x"]) / kept["w"], 1 - (size["h"] / 2 - kept["y"]) / kept["h"]
    return _Slice(name, rect, _pivot(f"{{x: {x:g}, y: {y:g}}}"))


def _pivot(point: str) -> str:
    return f"      alignment: {0 if point == _CENTRE else 9}\n      pivot: {point}\n"


def _entry(sprite_id: str, cut: _Slice) -> str:
    return (
        f"    - serializedVersion: 2\n      name: {json.dumps(cut.name)}\n{cut.rect}{cut.pivot}"
        f"      spriteID: {sprite_id}\n      internalID: {int(sprite_id[-15:], 16)}\n"
    )
