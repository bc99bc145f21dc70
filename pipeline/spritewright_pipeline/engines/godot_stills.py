"""Gives each still of an atlas an AtlasTexture file, which follows it from place to place.

Ours are the picture, the region and the margin. The uid, by which scenes refer to the file, and
whatever was set in the editor go along with a renamed sprite, and wait for one that has left.
"""

import re
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from spritewright.atlas import Atlas
from spritewright.atlas.godot import sheet_heading, texture_properties
from spritewright_pipeline.engines import merging, read_text, still_file, stills_folder
from spritewright_pipeline.engines.godot_resource import MARK
from spritewright_pipeline.engines.godot_text import Section, parse_sections, sections_text
from spritewright_pipeline.names import as_on_disk, composed, name_of, stem_of
from spritewright_pipeline.state.absent import Absent
from spritewright_pipeline.state.fingerprints import digest_of

_UID = re.compile(r'\[gd_resource .*uid="uid://(\w+)')
_UID_DIGITS = "abcdefghijklmnopqrstuvwxy012345678"
_UID_LENGTH = 12  # Godot's uids have 63 bits, which 13 digits could exceed.


class Stills:
    """Those of one atlas. `taken_ids` gives the uids of the project's other outputs."""

    def __init__(self, root: Path, atlas: str, taken_ids: Callable[[], set[str]]) -> None:
        self._root, self._atlas, self._taken_ids = root, atlas, taken_ids

    def leaving(self, pages: Mapping[str, Atlas]) -> dict[str, str]:
        """The texts of our files for sprites that are no stills of these pages."""
        wanted = {tag.name for page in pages.values() for tag in page.tags if not tag.seconds}
        texts = self._texts.items()
        return {name: text for name, text in texts if name not in wanted and MARK in text}

    def changes(
        self, pages: Mapping[str, Atlas], renames: Mapping[str, str], absent: Absent
    ) -> dict[str, str | None]:
        """The files' new texts. Those to remove have None, and come first: case may be ignored."""
        leaving = self.leaving(pages)
        absent.stills |= leaving
        for old, new in renames.items():
            if old in absent.stills and new not in absent.stills:
                absent.stills[new] = absent.stills.pop(old)
        reserved = {uid for text in absent.stills.values() for uid in _UID.findall(text)}
        changes: dict[str, str | None] = dict.fromkeys(map(self._file, leaving))
        for image, page in pages.items():
            for tag in (tag for tag in page.tags if not tag.seconds):
                file, stored = self._file(tag.name), absent.stills.pop(tag.name, None)
                found = self._texts.get(tag.name)
                start = found if found is not None else stored or self._new(file, reserved)
                values = texture_properties(page.slots[tag.frames[0]], tag.anchor, "sheet")
                with merging(file, self._atlas):
                    text = _merged(start, "../" * (tag.name.count("/") + 1) + image, values)
                changes |= {file: text} if text != found else {}
        return changes

    @cached_property
    def _texts(self) -> dict[str, str]:
        folder = self._root / stills_folder(self._atlas)
        names = {path: stem_of(name_of(path, folder)) for path in folder.rglob("*.tres")}
        return {composed(unquote(name)): read_text(path) or "" for path, name in names.items()}

    def _file(self, sprite: str) -> str:
        return as_on_disk(composed(still_file(self._atlas, sprite)), self._root)

    def _new(self, file: str, reserved: set[str]) -> str:
        """The uid comes from the path, so clones agree, unless a renamed sprite took it along."""
        uid = _uid(composed(file))
        while uid in reserved or uid in self._taken_ids():
            uid = _uid(uid)
        heading = f'[gd_resource type="AtlasTexture" format=3 uid="uid://{uid}"]'
        return f"{heading}\n[resource]\n{MARK} = 1\n"


def _uid(seed: str) -> str:
    """It never begins with the digit for zero, which Godot would drop."""
    first, *rest = bytes.fromhex(digest_of(seed))[:_UID_LENGTH]
    base = len(_UID_DIGITS)
    return "".join(_UID_DIGITS[n] for n in (1 + first % (base - 1), *(n % base for n in rest)))


def _merged(old: str, image: str, values: dict[str, str]) -> str:
    header, *others, resource = parse_sections(old)
    theirs = resource.properties
    if MARK not in theirs:
        raise ValueError
    sheet = theirs.get("atlas", "").removeprefix("ExtResource(").removesuffix(")")
    endings = f" id={sheet}]", ' id="sheet"]'
    others = [section for section in others if not section.heading.endswith(endings)]
    theirs.pop("margin", None)
    resource.properties = values | theirs | values
    return sections_text([header, Section(sheet_heading(image, "sheet")), *others, resource])
