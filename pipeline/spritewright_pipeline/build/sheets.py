"""Finished sprites, and the files that they become."""

import json
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spritewright.arrays import Colors
from spritewright.atlas import Atlas, Clip, aseprite_json, sprite_frames
from spritewright.formats.animation import Animation, Frame, Tag
from spritewright.formats.atomic import replacing, write_atomically
from spritewright.formats.write import write_animation, write_image
from spritewright_pipeline.build.tags import split_by_tags

_FORMAT_VERSION = 1


class Finished(NamedTuple):
    clip: Clip
    palette: Colors | None
    tags: tuple[Tag, ...] = ()

    def clips(self, is_member: bool) -> list[Clip]:
        return split_by_tags(self.clip, self.tags, is_member)


class Drafts(NamedTuple):
    """The files by their suffix, the picture first, a sheet's SpriteFrames, and any warnings."""

    files: dict[str, Path]
    frames: str | None = None
    warnings: tuple[str, ...] = ()


def draft_sheet(
    atlas: Atlas, clips: Sequence[Clip], sprites: Sequence[Finished], draft: Path, image: str
) -> Drafts:
    """`atlas` lays out the `clips` of `sprites`. `image` is the name that the picture will have."""
    files = {suffix: draft.with_suffix(suffix) for suffix in (".png", ".json")}
    palettes = [sprite.palette for sprite in sprites if sprite.palette is not None]
    # Sprites from before the project's palette grew have the start of it.
    palette = max(palettes, key=len) if len(palettes) == len(sprites) else None
    if palette is not None and not all(
        np.array_equal(one, palette[: len(one)]) for one in palettes
    ):
        palette = None
    pixels = atlas.paint(frame for clip in clips for frame in clip.frames)
    write_image(files[".png"], pixels, palette)
    write_atomically(files[".json"], aseprite_json(atlas, image).encode())
    return Drafts(files, sprite_frames(atlas, image))


def save_aseprite(path: Path, sprite: Finished) -> None:
    """An animation with no tags gets one, with its name."""
    clip, palette, tags = sprite
    times = (Fraction(seconds).limit_denominator() for seconds in clip.seconds)
    frames = list(map(Frame, clip.frames, times))
    tags = tags or (Tag(clip.name, range(len(frames)), repeats=int(not clip.loop)),)
    write_animation(path, Animation(lambda: iter(frames), len(frames), tags=tags), palette)


def save_member(path: Path, sprite: Finished) -> None:
    """An atlas's sprites are kept one by one, so that a change to one redraws no other."""
    clip, palette, tags = sprite
    listed = [(name, frames.start, frames.stop, *more) for name, frames, *more in tags]
    colors = np.empty((0, 3), np.uint8) if palette is None else palette
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez_compressed(
            file,
            format_version=_FORMAT_VERSION,
            frames=np.stack(clip.frames),
            seconds=np.array(clip.seconds),
            loop=clip.loop,
            colors=colors,
            tags=json.dumps(listed),
        )


def load_member(path: Path, name: str) -> Finished | None:
    try:
        with np.load(path) as saved:
            clip = Clip(name, list(saved["frames"]), saved["seconds"].tolist(), bool(saved["loop"]))
            colors, is_known = saved["colors"], saved["format_version"] == _FORMAT_VERSION
            listed = json.loads(str(saved.get("tags", "[]")))
            tags = tuple(Tag(tag, range(start, stop), *more) for tag, start, stop, *more in listed)
    except Exception:  # It is only a cache, and a damaged archive raises many types.
        return None
    return Finished(clip, colors if len(colors) else None, tags) if is_known else None
