"""Brings a tile set's files for Tiled and Godot in line with its picture."""

import json
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from spritewright_pipeline.engines import (
    frames_file,
    godot_tiles,
    merging,
    read_text,
    tiled,
    tiled_file,
)
from spritewright_pipeline.engines.tile_ids import TileSet
from spritewright_pipeline.plan.jobs import Job
from spritewright_pipeline.state.writer import ProjectWriter


def recorded_tiles(root: Path, job: Job, picture: Path) -> TileSet | None:
    """The ids so far, from the file that has seen the most tiles: another may be an old copy.

    The JSON wins a tie, since an editor that was left open may save its old record again.
    """
    found: list[TileSet] = []
    with suppress(OSError, ValueError, LookupError, TypeError):
        layout = json.loads(picture.with_suffix(".json").read_bytes())
        found.append(TileSet.parse(layout["meta"]["tileset"]))
    for name, kind in _files(job).items():
        if (text := read_text(root / name)) is not None:
            with merging(name, job.name):
                found.append(kind.recorded(text))
    return max(found, key=lambda tiles: len(tiles.ids), default=None)


def update_tile_files(writer: ProjectWriter, job: Job, tiles: TileSet) -> None:
    changes = {}
    for name, kind in _files(job).items():
        old = read_text(writer.root / name)
        with merging(name, job.name):
            if (text := kind.merged(tiles, Path(job.name).name, old)) != old:
                changes[name] = text
    for name, text in changes.items():
        writer.write(name, text.encode())


def _files(job: Job) -> dict[str, ModuleType]:
    """Each with the module that reads and merges it."""
    godot = {frames_file(job.name): godot_tiles} if job.engine == "godot" else {}
    return godot | {tiled_file(job.name): tiled}
