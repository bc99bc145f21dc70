"""Starts a project: a commented spritewright.toml, and a folder for the art."""

from pathlib import Path

from spritewright.errors import SpritewrightError
from spritewright.formats.atomic import write_atomically
from spritewright.formats.failures import FileError
from spritewright_pipeline.engines import project_at
from spritewright_pipeline.rules.load import FORMAT_VERSION
from spritewright_pipeline.rules.project import RULES_FILE

_RULES = """\
# `spritewright build` converts what changed; `spritewright watch` does so whenever you save.
# Commit this file, spritewright.lock and the outputs. Paths start at this file's folder.
format_version = {version}

# For every rule. Any option of `spritewright pixelize --help` is a key here, in a rule or override.
[defaults]
engine = "{engine}"  # {engine_note}
# outline = "outer"
# palette = "pico-8"

# One palette for the project, made from the art at the first build and then left alone.
# [palette]
# file = "palette.gpl"
# colors = 32

[[rule]]
source = "art"
output = "{output}"
cell = 4  # source pixels for each pixel of the sprite; or use size = "32x32"
# include = ["*.png", "*.psd"]
# exclude = ["drafts/"]
# sequence = true  # walk_1, walk_2 ... become the animation walk
# fps = 10
# trim = true  # transparent margins do not count
# together = true  # each folder is one character, with one scale, canvas and palette
# reference = "hero.png"  # the sources are sketches, to be coloured like this picture first
# atlas = {{ name = "sprites", padding = 1, extrude = 0 }}  # or tileset, for Godot and Tiled

# Other settings for some files of the rule above.
# [[rule.override]]
# match = "bosses/*"
# size = 96
"""

_ENGINE_NOTES = {
    "godot": "lossless import settings, and SpriteFrames for animations",
    "unity": ".meta files with point filtering; pixels_per_unit = 16 unless set",
    "auto": 'or "godot", "unity", "none"; auto looks for a project around the output',
}
_GREETINGS = {
    "godot": " for this Godot project. For crisp sprites, set Project Settings > Rendering > "
    "Textures > Default Texture Filter to Nearest",
    "unity": " for this Unity project",
    "auto": "",
}


def start_project(folder: Path) -> str:
    """Gives what to tell the user."""
    path = folder / RULES_FILE
    if path.exists() or path.is_symlink():
        raise SpritewrightError(f"{path} is there already; edit it, or delete it to start again")
    engine = project_at(folder) or "auto"
    text = _RULES.format(
        version=FORMAT_VERSION,
        engine=engine,
        engine_note=_ENGINE_NOTES[engine],
        output="Assets/Sprites" if engine == "unity" else "assets/sprites",
    )
    try:
        (folder / "art").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(folder / "art", f"cannot be made: {error.strerror}") from error
    write_atomically(path, text.encode())
    return (
        f"Wrote {path}{_GREETINGS[engine]}.\n"
        f"Put pictures in the folder {folder / 'art'}, "
        "then run `spritewright build` or `spritewright watch`."
    )
