"""The files that an engine keeps beside a sprite.

Import settings are written once and are the user's from then on, so the lock file has no hash of
them. SpriteFrames must follow the sheet, so they are merged.
"""

from pathlib import Path

from spritewright.formats.failures import reading
from spritewright_pipeline.names import stem_of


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


def read_text(path: Path) -> str | None:
    with reading(path):
        return path.read_text("utf-8") if path.exists() else None


def settings_files(engine: str, outputs: dict[str, str]) -> list[str]:
    """The import settings that these outputs should have."""
    if engine == "unity":
        return [f"{name}.meta" for name in outputs if name.endswith((".png", ".json"))]
    return [f"{name}.import" for name in outputs if engine == "godot" and name.endswith(".png")]
