"""The files that an engine keeps beside a sprite.

Import settings are written once and are the user's from then on, so the lock file has no hash of
them. SpriteFrames, AtlasTextures and tile sets must follow the sheet, so they are merged.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, takewhile
from pathlib import Path

from spritewright.formats.failures import FileError, blaming, reading
from spritewright_pipeline.names import stem_of

TILED_MARK = "_spritewright"
"""The property by which a Tiled tile set is known as ours."""

_UNFIT = re.compile(r"\\|%(?=[0-9A-Fa-f]{2})")


def project_at(folder: Path) -> str | None:
    if (folder / "project.godot").is_file():
        return "godot"
    is_unity = (folder / "Assets").is_dir() and (folder / "ProjectSettings").is_dir()
    return "unity" if is_unity else None


def engine_around(output: Path) -> str:
    """The engine that imports this folder, or "none"."""
    for folder in (output, *output.parents):
        engine = project_at(folder)
        if engine == "godot" or (engine and output.is_relative_to(folder / "Assets")):
            return engine
    return "none"


def frames_file(sheet: str) -> str:
    return stem_of(sheet) + ".tres"


def tiled_file(sheet: str) -> str:
    return stem_of(sheet) + ".tsx"


def stills_folder(sheet: str) -> str:
    return stem_of(sheet) + ".sprites"


def still_file(sheet: str, sprite: str) -> str:
    """Godot takes a backslash for a slash, so it is escaped as in a URL."""
    name = _UNFIT.sub(lambda character: f"%{ord(character[0]):X}", sprite)
    return f"{stills_folder(sheet)}/{name}.tres"


def page_ending(index: int) -> str:
    """What follows the atlas's name in the files of a page. The first has the index 0."""
    return f".page{index + 1}" if index else ""


def page_of(picture: Path, index: int) -> Path:
    return picture.with_name(f"{picture.stem}{page_ending(index)}.png")


def pages_of(picture: Path) -> list[Path]:
    """With the later pages that lie beside it."""
    return [picture, *takewhile(Path.exists, (page_of(picture, index) for index in count(1)))]


@contextmanager
def merging(name: str, sheet: str) -> Iterator[None]:
    """Around the reading of an engine's file, which raises these types if it makes no sense."""
    try:
        with blaming(Path(name)):
            yield
    except (ValueError, LookupError, TypeError) as error:
        cause = "kept, since it is damaged or not Spritewright's; move it away to build"
        raise FileError(Path(name), f"{cause} {sheet}") from error


def read_text(path: Path) -> str | None:
    with reading(path):
        return path.read_text("utf-8") if path.exists() else None


def settings_files(engine: str, outputs: dict[str, str]) -> list[str]:
    """The import settings that these outputs should have."""
    if engine == "unity":
        return [f"{name}.meta" for name in outputs if name.endswith((".png", ".json"))]
    return [f"{name}.import" for name in outputs if engine == "godot" and name.endswith(".png")]
