"""Brings a sheet's SpriteFrames or Unity slices in line with its drafts."""

import json
from copy import deepcopy
from pathlib import Path

from spritewright.atlas import Clip, aseprite_json, grid
from spritewright.formats.failures import FileError, blaming
from spritewright.formats.read import read_image
from spritewright_pipeline.engines import frames_file, godot_frames, read_text, unity_slices
from spritewright_pipeline.engines.renames import renamed_members
from spritewright_pipeline.names import composed, stem_of
from spritewright_pipeline.plan.jobs import Job
from spritewright_pipeline.state.absent import Absent, load_absent, save_absent
from spritewright_pipeline.state.writer import ProjectWriter


def update_sheet_file(
    writer: ProjectWriter, job: Job, before: Path, after: Path, frames: str | None
) -> None:
    """`before` and `after` are the picture as it was and will be, each with any JSON beside it."""
    name = frames_file(job.name) if job.engine == "godot" else f"{job.name}.meta"
    old, saved = read_text(writer.root / name), load_absent(writer, job.name)
    absent = Absent() if old is None else deepcopy(saved)
    has_many = job.is_atlas or any(map(unity_slices.has_several, map(_layout, (before, after))))
    renames = renamed_members(before, after, absent) if has_many else None
    try:
        with blaming(Path(name)):
            if frames and job.engine == "godot":
                text = godot_frames.merged(frames, old, renames, absent)
            else:
                sheet = read_text(after.with_suffix(".json")) or _one_frame(job, after)
                earlier = _layout(before)
                text = unity_slices.sliced(old or "", sheet, earlier, renames, absent, job.is_atlas)
    except (ValueError, LookupError) as error:
        cause = "kept, since it is damaged or not Spritewright's; move it away to build"
        raise FileError(Path(name), f"{cause} {job.name}") from error
    # Wherever a build is killed, each setting is in the engine's file or in ours.
    save_absent(writer, job.name, saved | absent)
    if text != old:
        writer.write(name, text.encode())
    save_absent(writer, job.name, absent)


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
    return aseprite_json(grid([Clip(name, [read_image(picture)], [1])]), "")
