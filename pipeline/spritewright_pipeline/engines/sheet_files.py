"""Brings a sheet's SpriteFrames and AtlasTextures, or its Unity slices, in line with its drafts.

`before` and `after` are the picture as it was and will be, each with any JSON beside it.
"""

import json
from collections.abc import Callable, Mapping
from copy import deepcopy
from pathlib import Path

from spritewright.atlas import Atlas, Clip, aseprite_json, grid
from spritewright.atlas.godot import paged_sprite_frames
from spritewright.formats.read import read_image
from spritewright_pipeline.engines import (
    frames_file,
    godot_frames,
    merging,
    page_of,
    pages_of,
    read_text,
    unity_slices,
)
from spritewright_pipeline.engines.godot_stills import Stills
from spritewright_pipeline.engines.renames import renamed_members
from spritewright_pipeline.names import composed, stem_of
from spritewright_pipeline.plan.jobs import Job
from spritewright_pipeline.state.absent import Absent, load_absent, save_absent
from spritewright_pipeline.state.writer import ProjectWriter


def update_godot_files(
    writer: ProjectWriter,
    job: Job,
    before: Path,
    after: Path,
    pages: Mapping[str, Atlas],
    taken_ids: Callable[[], set[str]],
) -> None:
    name = frames_file(job.name)
    old, saved = read_text(writer.root / name), load_absent(writer, job.name)
    absent = Absent(stills=dict(saved.stills)) if old is None else deepcopy(saved)
    renames = _renames(job, pages_of(before), pages_of(after), absent)
    with merging(name, job.name):
        text = godot_frames.merged(paged_sprite_frames(pages), old, renames, absent)
    changes: dict[str, str | None] = {name: text} if text != old else {}
    if job.is_atlas:
        stills = Stills(writer.root, job.name, taken_ids)
        saved.stills |= stills.leaving(pages)
        changes |= stills.changes(pages, renames or {}, absent)
    _save(writer, job.name, changes, saved, absent)


def update_unity_slices(writer: ProjectWriter, job: Job, before: Path, after: Path) -> None:
    """To Unity, each page is a sheet of its own."""
    for index, page in enumerate(pages_of(after) if job.is_atlas else [after]):
        picture = page_of(Path(job.name), index).as_posix()
        name, old_page = f"{picture}.meta", page_of(before, index)
        old, saved = read_text(writer.root / name), load_absent(writer, picture)
        absent = Absent() if old is None else deepcopy(saved)
        renames = _renames(job, [old_page], [page], absent)
        with merging(name, job.name):
            sheet = read_text(page.with_suffix(".json")) or _one_frame(job, page)
            earlier = _layout(old_page)
            text = unity_slices.sliced(old or "", sheet, earlier, renames, absent, job.is_atlas)
        _save(writer, picture, {name: text} if text != old else {}, saved, absent)


def _renames(
    job: Job, before: list[Path], after: list[Path], absent: Absent
) -> dict[str, str] | None:
    layouts = map(_layout, (before[0], after[0]))
    has_many = job.is_atlas or any(map(unity_slices.has_several, layouts))
    return renamed_members(before, after, absent) if has_many else None


def _save(
    writer: ProjectWriter,
    sheet: str,
    changes: Mapping[str, str | None],
    saved: Absent,
    absent: Absent,
) -> None:
    """Wherever a build is killed, each setting is in the engine's file or in ours."""
    save_absent(writer, sheet, saved | absent)
    for name, text in changes.items():
        if text is None:
            writer.remove(name, Path(sheet).parent.as_posix().__eq__)
        else:
            writer.write(name, text.encode())
    save_absent(writer, sheet, absent)


def _layout(picture: Path) -> str | None:
    """None also where a merge has left the JSON in pieces."""
    text = read_text(picture.with_suffix(".json"))
    try:
        return text if text and "animations" in json.loads(text) else None
    except ValueError:
        return None


def _one_frame(job: Job, picture: Path) -> str:
    """A still that was an animation keeps its first slice, to which scenes refer."""
    name = composed(stem_of(Path(job.name).name))
    clip = Clip(name, [read_image(picture)], [1], anchor=job.sprites[0].recipe.anchor)
    return aseprite_json(grid([clip]), "")
