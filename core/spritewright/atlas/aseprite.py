"""The JSON that Aseprite exports beside a sheet (its "hash" form), which Phaser and Pixi read."""

import json
from collections.abc import Mapping
from typing import Any

from spritewright.atlas.layout import Atlas, Slot, Tag, check_names
from spritewright.errors import SpritewrightError

_STILL_SECONDS = 0.1


def aseprite_json(atlas: Atlas, image: str, more_meta: Mapping[str, Any] | None = None) -> str:
    """`image` is the sheet's path, relative to the JSON file.

    A still goes by its name. An animation's frames come first and go by their number, since that
    is how Phaser's `createFromAseprite` looks them up. `animations` is what Pixi reads instead.
    """
    check_names(atlas, image)
    frames: dict[str, Any] = {}
    tags, animations = [], {}
    for tag in sorted(atlas.tags, key=lambda tag: not tag.seconds):
        numbers = range(len(frames), len(frames) + len(tag.frames))
        keys = list(map(str, numbers)) if tag.seconds else [tag.name]
        if keys[0] in frames:
            raise SpritewrightError(
                f"the still {tag.name} has the name of an animation's frame; begin it with a letter"
            )
        for key, index, time in zip(keys, tag.frames, tag.seconds or [_STILL_SECONDS], strict=True):
            frames[key] = _frame(atlas.slots[index], time, atlas.pivot)
            if tag.anchor:
                frames[key]["anchor"] = dict(zip("xy", tag.anchor, strict=True))
        if tag.seconds:
            tags.append(_tag(tag, numbers))
            animations[tag.name] = keys
    meta = {
        "app": "Spritewright",
        "version": "1",
        "image": image,
        "format": "RGBA8888",
        "size": {"w": atlas.size[0], "h": atlas.size[1]},
        "scale": "1",
        "frameTags": tags,
        "layers": [],
        "slices": _slices(atlas),
        **(more_meta or {}),
    }
    return json.dumps({"frames": frames, "animations": animations, "meta": meta}, indent=1) + "\n"


def _frame(slot: Slot, seconds: float, pivot: tuple[float, float] | None) -> dict[str, Any]:
    width, height = slot.size
    frame = {
        "frame": slot.region._asdict(),
        "rotated": False,
        "trimmed": (slot.kept.w, slot.kept.h) != slot.size,
        "spriteSourceSize": slot.kept._asdict(),
        "sourceSize": {"w": width, "h": height},
        "duration": max(1, round(seconds * 1000)),
    }
    return frame | ({"anchor": {"x": pivot[0] / width, "y": pivot[1] / height}} if pivot else {})


def _tag(tag: Tag, numbers: range) -> dict[str, Any]:
    entry = {"name": tag.name, "from": numbers[0], "to": numbers[-1], "direction": "forward"}
    return entry if tag.loop else entry | {"repeat": "1"}


def _slices(atlas: Atlas) -> list[dict[str, Any]]:
    """Aseprite keeps a pivot in a slice, in whole pixels. Phaser and Pixi read `anchor`."""
    if atlas.pivot is None:
        return []
    width, height = atlas.slots[0].size
    key = {
        "frame": 0,
        "bounds": {"x": 0, "y": 0, "w": width, "h": height},
        "pivot": {"x": round(atlas.pivot[0]), "y": round(atlas.pivot[1])},
    }
    return [{"name": "pivot", "color": "#0000ffff", "keys": [key]}]
