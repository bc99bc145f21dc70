"""Finished sprites, and the files that they become."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spritewright.arrays import Colors
from spritewright.atlas import Atlas, Clip, aseprite_json, sprite_frames
from spritewright.formats.atomic import replacing, write_atomically
from spritewright.formats.write import write_image

_FORMAT_VERSION = 1


class Finished(NamedTuple):
    clip: Clip
    palette: Colors | None


class Drafts(NamedTuple):
    """The files by their suffix, the picture first, a sheet's SpriteFrames, and any warnings."""

    files: dict[str, Path]
    frames: str | None = None
    warnings: tuple[str, ...] = ()


def draft_sheet(atlas: Atlas, sprites: Sequence[Finished], draft: Path, image: str) -> Drafts:
    """`image` is the file name that the picture will have."""
    files = {suffix: draft.with_suffix(suffix) for suffix in (".png", ".json")}
    palettes = [palette for _, palette in sprites if palette is not None]
    # Sprites from before the project's palette grew have the start of it.
    palette = max(palettes, key=len) if len(palettes) == len(sprites) else None
    if palette is not None and not all(
        np.array_equal(one, palette[: len(one)]) for one in palettes
    ):
        palette = None
    pixels = atlas.paint(frame for clip, _ in sprites for frame in clip.frames)
    write_image(files[".png"], pixels, palette)
    write_atomically(files[".json"], aseprite_json(atlas, image).encode())
    return Drafts(files, sprite_frames(atlas, image))


def save_member(path: Path, sprite: Finished) -> None:
    """An atlas's sprites are kept one by one, so that a change to one redraws no other."""
    clip, palette = sprite
    colors = np.empty((0, 3), np.uint8) if palette is None else palette
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez_compressed(
            file,
            format_version=_FORMAT_VERSION,
            frames=np.stack(clip.frames),
            seconds=np.array(clip.seconds),
            loop=clip.loop,
            colors=colors,
        )


def load_member(path: Path, name: str) -> Finished | None:
    try:
        with np.load(path) as saved:
            clip = Clip(name, list(saved["frames"]), saved["seconds"].tolist(), bool(saved["loop"]))
            colors, is_known = saved["colors"], saved["format_version"] == _FORMAT_VERSION
    except Exception:  # It is only a cache, and a damaged archive raises many types.
        return None
    return Finished(clip, colors if len(colors) else None) if is_known else None
