"""Keeps what was set in an engine for sprites and frames that have left their sheet."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any

from spritewright_pipeline.names import composed
from spritewright_pipeline.state.fingerprints import digest_of
from spritewright_pipeline.state.removed import REMOVED
from spritewright_pipeline.state.writer import ProjectWriter

_FORMAT_VERSION = 1


@dataclass
class Absent:
    """For one sheet. Godot's values are in the form that `godot_frames` parses them to."""

    pixels: dict[str, str] = field(default_factory=dict)
    """By sprite: the hash of its frames, by which it is known under another name."""
    animations: dict[str, Any] = field(default_factory=dict)
    """By sprite: its animation, or None if the user had deleted that, and our hashes of it."""
    full_lists: dict[str, Any] = field(default_factory=dict)
    """By animation: its frames, with those that are away."""
    edited_lists: dict[str, Any] = field(default_factory=dict)
    """By the hash of a list of frames that the art no longer gives: the user's version of it."""
    resources: dict[str, str] = field(default_factory=dict)
    """By id: an external resource that only those frames use."""
    stills: dict[str, str] = field(default_factory=dict)
    """By sprite: the text of its AtlasTexture."""
    slices: dict[str, str] = field(default_factory=dict)
    """By `spriteID`: Unity's entry."""
    pivots: dict[str, str] = field(default_factory=dict)
    """By `spriteID`: the pivot that we last gave it."""

    def __or__(self, other: "Absent") -> "Absent":
        return Absent(**{key: mine | vars(other)[key] for key, mine in vars(self).items()})


def load_absent(writer: ProjectWriter, sheet: str) -> Absent:
    with suppress(FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
        saved = json.loads((writer.root / _file(sheet)).read_bytes())
        if saved.pop("format_version") == _FORMAT_VERSION:
            return Absent(**saved)
    return Absent()


def save_absent(writer: ProjectWriter, sheet: str, absent: Absent) -> None:
    if absent != load_absent(writer, sheet):
        text = json.dumps({"format_version": _FORMAT_VERSION} | asdict(absent))
        writer.write(_file(sheet), text.encode())


def rename_absent(writer: ProjectWriter, old: str, new: str) -> None:
    if os.path.lexists(path := writer.root / _file(old)):
        writer.move(path, _file(new))


def _file(sheet: str) -> str:
    return f"{REMOVED}/sheets/{digest_of(composed(sheet))}.json"
