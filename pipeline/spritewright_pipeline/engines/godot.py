"""Godot 4's import settings."""

import os
from collections.abc import Iterator

from spritewright_pipeline.engines import engine_around
from spritewright_pipeline.names import is_within, joined, suffix_of
from spritewright_pipeline.outcome import Outcome, State, remark
from spritewright_pipeline.rules.project import Project, Rule
from spritewright_pipeline.state.writer import ProjectWriter

IMPORT_SETTINGS = b"""\
[remap]

importer="texture"
type="CompressedTexture2D"

[params]

compress/mode=0
mipmaps/generate=false
process/fix_alpha_border=false
detect_3d/compress_to=0
"""
"""Lossless, with transparent pixels left as they are. Godot fills in the rest, and a uid."""

_USED_BY_GAMES = frozenset(
    {".tscn", ".scn", ".tres", ".res", ".gd", ".cs", ".gdshader", ".godot"}
    | {".wav", ".ogg", ".mp3", ".ttf", ".otf", ".glb", ".gltf"}
)


def hide_sources(
    rule: Rule, project: Project, writer: ProjectWriter, dry_run: bool
) -> Iterator[Outcome]:
    """Keeps Godot from importing the sources too, unless that would hide more than them."""
    folder, marker = project.root / rule.real_source, joined(rule.real_source, ".gdignore")
    if not is_within(rule.real_source, ".") or engine_around(folder) != "godot":
        return
    if any((above / ".gdignore").exists() for above in (folder, *folder.parents)):
        return
    outputs = (other.output for other in project.rules if is_within(other.output, rule.real_source))
    inside = (file for _, _, files in os.walk(folder) for file in files)
    used = (file for file in inside if suffix_of(file) in _USED_BY_GAMES)
    if needed := next(outputs, None) or next(used, None):
        cause = f"Godot imports these sources too, since {needed} is among them; move it out"
        yield remark(State.NOTE, rule.source, cause)
        return
    if not dry_run:
        writer.write(marker, b"")
    yield Outcome(State.BUILT, marker)
