"""A Godot 4 SpriteFrames resource, as the text of a .tres file."""

import hashlib
import json
import math
from collections.abc import Mapping

from spritewright.atlas.layout import Atlas, Slot, Tag, check_names

_STILL_SECONDS = 0.2


def sprite_frames(atlas: Atlas, image: str) -> str:
    """`image` is the sheet's path, relative to the .tres file. A still is a one-frame animation.

    SpriteFrames has no pivot. The metadata `offset` is what a centred AnimatedSprite2D needs.
    """
    text = paged_sprite_frames({image: atlas})
    if atlas.pivot is None:
        return text
    (x, y), (width, height) = atlas.pivot, atlas.slots[0].size
    return f"{text}metadata/offset = Vector2({width / 2 - x:g}, {height / 2 - y:g})\n"


def paged_sprite_frames(pages: Mapping[str, Atlas]) -> str:
    """One resource for all the pages, which go by their paths."""
    sheets, textures = list[str](), list[str]()
    for number, (image, atlas) in enumerate(pages.items(), start=1):
        check_names(atlas, image)
        sheet = "sheet" if number == 1 else f"sheet_{number}"
        sheets += [sheet_heading(image, sheet), ""]
        for tag in atlas.tags:
            for name, index in zip(_ids(tag), tag.frames, strict=True):
                values = texture_properties(atlas.slots[index], tag.anchor, sheet).items()
                textures.append(f'[sub_resource type="AtlasTexture" id="{name}"]')
                textures += [*(f"{key} = {value}" for key, value in values), ""]
    animations = ", ".join(_animation(tag) for atlas in pages.values() for tag in atlas.tags)
    lines = ['[gd_resource type="SpriteFrames" format=3]', "", *sheets, *textures, "[resource]"]
    return "\n".join([*lines, f"animations = [{animations}]\n"])


def sheet_heading(image: str, sheet: str) -> str:
    """Declares the picture under the id `sheet`."""
    return f'[ext_resource type="Texture2D" path={quoted(image)} id="{sheet}"]'


def texture_properties(
    slot: Slot, anchor: tuple[float, float] | None, sheet: str
) -> dict[str, str]:
    """Those of a frame's AtlasTexture.

    A texture has no pivot, but a sprite centres it. So a clear margin puts the `anchor` there.
    """
    (width, height), (left, top) = slot.size, slot.kept[:2]
    if anchor:
        (width, x), (height, y) = map(_centred, slot.size, anchor)
        left, top = left + x, top + y
    margin = left, top, width - slot.kept.w, height - slot.kept.h
    values = {"atlas": f'ExtResource("{sheet}")', "region": f"Rect2{tuple(slot.region)}"}
    return values | ({"margin": f"Rect2{margin}"} if any(margin) else {})


def _centred(side: int, share: float) -> tuple[int, int]:
    """The side that has this point in its middle, on a whole pixel, and where the frame begins."""
    point = math.floor(side * share)
    half = max(point, side - point)
    return 2 * half, half - point


def frame_id_prefix(clip: str) -> str:
    """Godot keeps the ids when it saves the file, and other clips coming or going change none."""
    return f"frame_{hashlib.sha256(clip.encode(errors='replace')).hexdigest()[:10]}_"


def _ids(tag: Tag) -> list[str]:
    return [f"{frame_id_prefix(tag.name)}{number}" for number in range(len(tag.frames))]


def _animation(tag: Tag) -> str:
    """A frame's duration counts in ticks of the animation's speed."""
    seconds = tag.seconds or (_STILL_SECONDS,)
    tick = min(seconds)
    frames = ",\n".join(
        f'{{"duration": {round(time / tick, 6)}, "texture": SubResource("{name}")}}'
        for name, time in zip(_ids(tag), seconds, strict=True)
    )
    return (
        f'{{\n"frames": [\n{frames}],\n"loop": {json.dumps(tag.loop)},\n'
        f'"name": &{quoted(tag.name)},\n"speed": {round(1 / tick, 6)}\n}}'
    )


def quoted(text: str) -> str:
    """Godot's strings have JSON's escapes."""
    return json.dumps(text, ensure_ascii=False)
