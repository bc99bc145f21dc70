"""Keeps Godot from importing the sources too, unless that would hide what the game needs."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from spritewright.formats.kinds import INPUT_SUFFIXES
from spritewright_pipeline.engines import project_at
from spritewright_pipeline.names import composed, is_within, joined, name_of, suffix_of
from spritewright_pipeline.outcome import Outcome, State, remark
from spritewright_pipeline.rules.project import Project, Rule
from spritewright_pipeline.state.writer import ProjectWriter

_MARKER = ".gdignore"
_TEXTS = frozenset({".tscn", ".tres", ".gd", ".cs", ".gdshader", ".godot"})
_USED_BY_GAMES = _TEXTS | {".scn", ".res", ".wav", ".ogg", ".mp3", ".ttf", ".otf", ".glb", ".gltf"}


def hide_sources(
    rule: Rule, project: Project, sources: set[str], writer: ProjectWriter, dry_run: bool
) -> Iterator[Outcome]:
    """`sources` are the pictures that any rule converts, by their real names."""
    folder, marker = project.root / rule.real_source, joined(rule.real_source, _MARKER)
    game = next((one for one in (folder, *folder.parents) if project_at(one) == "godot"), None)
    if game is None or not is_within(rule.real_source, "."):
        return
    is_hidden = (folder / _MARKER).is_file()
    if any((above / _MARKER).exists() for above in folder.parents):
        return
    if is_hidden and (folder / _MARKER).stat().st_size:  # Ours is empty.
        return
    start = len(str(project.root)) + 1
    files = [path[start:].replace(os.sep, "/") for path in _files_below(folder)]
    others = [name for name in files if name not in sources]
    pictures = [name for name in others if suffix_of(name) in INPUT_SUFFIXES]
    game_files = [name for name in others if suffix_of(name) in _USED_BY_GAMES]
    needed = [one.output for one in project.rules if is_within(one.output, rule.real_source)]
    if not is_hidden:
        # Binary scenes cannot be searched, but Godot has imported whatever they use.
        needed += game_files + [
            one for one in pictures if (project.root / f"{one}.import").exists()
        ]
    reason = f"{needed[0]} is among them; move it out" if needed else ""
    if not reason and (pictures or game_files or not is_hidden):
        user = _user_of(folder, game)
        reason = f"{name_of(user, project.root)} uses a file among them" if user else ""
    if reason:
        yield remark(State.NOTE, rule.source, f"Godot imports these sources too, since {reason}")
    if is_hidden and reason:
        if not dry_run:
            writer.remove(marker, keep_folders=lambda folder: True)
        yield Outcome(State.REMOVED, marker)
    elif not is_hidden and not reason:
        if not dry_run:
            writer.write(marker, b"")
        yield Outcome(State.BUILT, marker)


def _user_of(folder: Path, game: Path) -> Path | None:
    """A scene, resource or script outside `folder` that names something in it, by path or uid."""
    names = {composed(f"res://{folder.relative_to(game).as_posix()}/")}
    for path in _files_below(folder):
        if path.endswith(".import"):
            names.update(re.findall(r'^uid="(uid://\w+")', _text(path), re.MULTILINE))
    for path in _files_below(game):
        if suffix_of(path) in _TEXTS and not Path(path).is_relative_to(folder):
            text = _text(path)
            if any(name in text for name in names):
                return Path(path)
    return None


def _files_below(top: Path) -> Iterator[str]:
    """Without the folders below it that Godot does not see."""
    for folder, below, files in os.walk(top):
        is_seen = _MARKER not in files or folder == str(top)
        below[:] = sorted(name for name in below if is_seen and not name.startswith("."))
        yield from (f"{folder}/{name}" for name in sorted(files) if is_seen)


def _text(path: str) -> str:
    return composed(Path(path).read_text("utf-8", "replace")) if Path(path).is_file() else ""
