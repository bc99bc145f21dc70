"""A Godot 4 SpriteFrames resource, as the text of a .tres file."""

import hashlib
import json

from spritewright.atlas.layout import Atlas, Slot, Tag, check_names

_STILL_SECONDS = 0.2


def sprite_frames(atlas: Atlas, image: str) -> str:
    """`image` is the sheet's path, relative to the .tres file. A still is a one-frame animation.

    SpriteFrames has no pivot. The metadata `offset` is what a centred AnimatedSprite2D needs.
    """
    check_names(atlas, image)
    lines = ['[gd_resource type="SpriteFrames" format=3]', ""]
    lines += [f'[ext_resource type="Texture2D" path={_quoted(image)} id="sheet"]', ""]
    for tag in atlas.tags:
        for name, index in zip(_ids(tag), tag.frames, strict=True):
            lines += _texture(name, atlas.slots[index])
    lines += ["[resource]", f"animations = [{', '.join(map(_animation, atlas.tags))}]"]
    if atlas.pivot is not None:
        (x, y), (width, height) = atlas.pivot, atlas.slots[0].size
        lines.append(f"metadata/offset = Vector2({width / 2 - x:g}, {height / 2 - y:g})")
    return "\n".join(lines) + "\n"


def frame_id_prefix(clip: str) -> str:
    """Godot keeps the ids when it saves the file, and other clips coming or going change none."""
    return f"frame_{hashlib.sha256(clip.encode(errors='replace')).hexdigest()[:10]}_"


def _ids(tag: Tag) -> list[str]:
    return [f"{frame_id_prefix(tag.name)}{number}" for number in range(len(tag.frames))]


def _texture(name: str, slot: Slot) -> list[str]:
    margin = slot.kept.x, slot.kept.y, slot.size[0] - slot.kept.w, slot.size[1] - slot.kept.h
    return [
        f'[sub_resource type="AtlasTexture" id="{name}"]',
        'atlas = ExtResource("sheet")',
        f"region = Rect2{tuple(slot.region)}",
        *([f"margin = Rect2{margin}"] if any(margin) else []),
        "",
    ]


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
        f'"name": &{_quoted(tag.name)},\n"speed": {round(1 / tick, 6)}\n}}'
    )


def _quoted(text: str) -> str:
    """Godot's strings have JSON's escapes."""
    return json.dumps(text, ensure_ascii=False)
