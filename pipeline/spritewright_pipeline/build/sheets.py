"""Finished sprites, and the files that they become."""

import json
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from spritewright.arrays import Colors
from spritewright.atlas import Atlas, Clip, aseprite_json
from spritewright.formats.animation import Animation, Frame, Tag
from spritewright.formats.atomic import replacing, write_atomically
from spritewright.formats.write import write_animation, write_image
from spritewright_pipeline.build.tags import split_by_tags
from spritewright_pipeline.engines import page_ending
from spritewright_pipeline.engines.tile_ids import TileSet
from spritewright_pipeline.names import stem_of

_FORMAT_VERSION = 1


class Finished(NamedTuple):
    clip: Clip
    palette: Colors | None
    tags: tuple[Tag, ...] = ()

    def clips(self, is_member: bool) -> list[Clip]:
        return split_by_tags(self.clip, self.tags, is_member)


class Drafts(NamedTuple):
    """The files by their ending, the picture first, and any warnings.

    A sheet has `pages`, by the names of their pictures, and a tile set has `tiles` too.
    """

    files: dict[str, Path]
    pages: dict[str, Atlas] | None = None
    warnings: tuple[str, ...] = ()
    tiles: TileSet | None = None


def draft_sheet(
    pages: Sequence[Atlas],
    clips: Sequence[Clip],
    sprites: Sequence[Finished],
    draft: Path,
    image: str,
    tiles: TileSet | None = None,
) -> Drafts:
    """`pages` lay out the `clips` of `sprites`. `image` is the name that the first will have."""
    stem, endings = stem_of(image), [page_ending(index) for index in range(len(pages))]
    meta: dict[str, Any] = {"tileset": tiles.as_json()} if tiles else {}
    if len(pages) > 1:  # Pixi loads these along with the first.
        meta["related_multi_packs"] = [f"{stem}{ending}.json" for ending in endings[1:]]
    frames, palette = {clip.name: clip.frames for clip in clips}, _common_palette(sprites)
    files, named = dict[str, Path](), dict[str, Atlas]()
    for ending, page in zip(endings, pages, strict=True):
        picture, layout = f"{ending}.png", f"{ending}.json"
        files |= {one: draft.with_name(draft.name + one) for one in (picture, layout)}
        pixels = page.paint(frame for tag in page.tags for frame in frames[tag.name])
        write_image(files[picture], pixels, palette)
        text = aseprite_json(page, stem + picture, None if ending else meta)
        write_atomically(files[layout], text.encode())
        named[stem + picture] = page
    return Drafts(files, named, tiles=tiles)


def _common_palette(sprites: Sequence[Finished]) -> Colors | None:
    palettes = [sprite.palette for sprite in sprites if sprite.palette is not None]
    if len(palettes) < len(sprites):
        return None
    # Sprites from before the project's palette grew have the start of it.
    longest = max(palettes, key=len)
    return longest if all(np.array_equal(one, longest[: len(one)]) for one in palettes) else None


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


def load_member(path: Path, name: str, anchor: tuple[float, float] | None) -> Finished | None:
    try:
        with np.load(path) as saved:
            frames, seconds = list(saved["frames"]), saved["seconds"].tolist()
            clip = Clip(name, frames, seconds, bool(saved["loop"]), anchor)
            colors, is_known = saved["colors"], saved["format_version"] == _FORMAT_VERSION
            listed = json.loads(str(saved.get("tags", "[]")))
            tags = tuple(Tag(tag, range(start, stop), *more) for tag, start, stop, *more in listed)
    except Exception:  # It is only a cache, and a damaged archive raises many types.
        return None
    return Finished(clip, colors if len(colors) else None, tags) if is_known else None
