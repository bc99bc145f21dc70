"""Every command that makes pictures, run as a user runs it, against the pictures it made before.

A case is a command line, which writes into `out`. Only the command is imported, so that moving code
about cannot disturb these tests.
"""

import io
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
import resvg_py
from click.testing import CliRunner
from PIL import Image, ImageOps

from spritewright.cli import main

# With `--cell 1`, or on art that was saved enlarged, no network runs.
EXACT = {
    "cells": "pixelize lighthouse-small.png --cell 1",
    "cells-colors": "pixelize lighthouse-small.png --cell 1 --colors 12",
    "cells-palette": "pixelize knight-small.png --cell 1 --palette db16",
    "cells-ramp": "pixelize lighthouse-small.png --cell 1 --palette gameboy",
    "cells-like": "pixelize slime-small.png --cell 1 --like sprite.png",
    "cells-bayer": "pixelize lighthouse-small.png --cell 1 --colors 8 --dither bayer",
    "cells-blue-noise": "pixelize lighthouse-small.png --cell 1 --palette pico-8"
    " --dither blue-noise --dither-strength 0.5",
    "cells-floyd-steinberg": "pixelize lighthouse-small.png --cell 1 --colors 8"
    " --dither floyd-steinberg",
    "cells-hard-alpha": "pixelize slime-small.png --cell 1 --alpha hard --outline inner",
    "cells-soft-alpha": "pixelize slime-small.png --cell 1 --alpha soft --colors all",
    "cells-outline": "pixelize slime-small.png --cell 1 --outline outer --outline-color 201030",
    "cells-scale": "pixelize slime-small.png --cell 1 --colors 6 --scale 3",
    "cells-sheet": "pixelize sheet-small.png --cell 1 --sheet 2x2 --colors 8 --outline outer",
    "cells-noisy-frames": "pixelize noisy --sequence --cell 1 --colors 8 --dither bayer",
    "cells-long-animation": "pixelize long.png --cell 1 --colors 6",
    "cells-background": "pixelize sprite-on-white.png --cell 1 --background auto --outline outer",
    "cells-opaque-outline": "pixelize lighthouse-small.png --cell 1 --colors 12 --outline outer",
    "cells-sheet-gaps": "pixelize sheet-with-gaps.png --cell 1 --sheet 2x2 --sheet-margin 3"
    " --sheet-gap 2 --trim --colors 8",
    "palette-background": "palette knight-on-green.png --background 0f0 -o out/game.hex",
    "enlarged": "pixelize sprite-enlarged.png --cell 4",
    "snap": "snap sprite-worn.png",
    "snap-background": "snap sprite-worn.png --background auto --outline outer --colors 8",
    "snap-source-scale": "snap sprite-worn.png --cell 7 --scale source --palette db16",
    "snap-frames": "snap worn --sequence",
    "palette-gpl": "palette knight.png slime.png --colors 12 -o out/game.gpl",
    "palette-hex": "palette sprite.png --colors auto -o out/game.hex",
    "palette-png": "palette hop lighthouse.png -o out/game.png",
    "build-cells": "build cells-project",
}
NETWORK = {
    "pixelize": "pixelize knight.png",
    "pixelize-svg": "pixelize examples/knight.svg --size 64 --colors all",
    "pixelize-size": "pixelize knight.png --size 56x40 --colors 16 --outline outer",
    "pixelize-fraction": "pixelize lighthouse.png --cell 2.5 --colors all",
    "pixelize-palette": "pixelize knight.png --cell 3 --palette endesga-32 --alpha hard",
    "pixelize-dither": "pixelize lighthouse.png --palette db32 --dither bayer",
    "pixelize-like": "pixelize slime.png --like sprite-enlarged.png",
    "pixelize-wrap": "pixelize examples/cobbles.svg --cell 8 --wrap both",
    "pixelize-source-scale": "pixelize slime.png --cell 5 --scale source --alpha soft --colors 8",
    "pixelize-sheet": "pixelize sheet.png --sheet 2x2 --size 24 --colors 10 --outline inner",
    "pixelize-trim": "pixelize examples/knight.svg --size x40 --trim --colors 16",
    "pixelize-cover": "pixelize lighthouse.png --size 24x32 --fit cover --anchor right --colors 16",
    "pixelize-together": "pixelize knight.png slime.png hop.png --size 40x40 --trim --together"
    " --colors 20",
    "pixelize-background": "pixelize knight-on-green.png --background auto --outline outer",
    "pixelize-background-sheet": "pixelize sheet-on-squares.png --sheet 2x2 --background auto",
    "pixelize-frames": "pixelize hop --sequence --colors 10",
    "pixelize-gif": "pixelize hop --sequence --size 32 --colors 10 --fps 5 -o out/hop.gif",
    "pixelize-animation": "pixelize hop.png --palette pico-8 -o out/hop.webp",
    "depixelize": "depixelize sprite.png",
    "depixelize-enlarged": "depixelize sprite-enlarged.png --scale 3",
    "depixelize-sheet": "depixelize sheet-with-gaps.png --sheet 2x2 --sheet-margin 3 --sheet-gap 2"
    " --wrap x --scale 2",
    "dealias": "dealias knight-small.png",
    "dealias-smoothed": "dealias sprite-smoothed.png",
    "sketch": "sketch knight.png",
    "sketch-dense": "sketch knight.png --density 0.9 --transparent",
    "sketch-animation": "sketch hop.png --density 0.2",
    "colorize": "colorize knight-sketch.png --reference knight.png",
    "colorize-transparent": "colorize knight-sketch.png --reference knight.png --transparent",
    "build": "build project",
}
CELLS_RULES = """
[palette]
file = "out/palette.gpl"
colors = 16

[[rule]]
source = "../../art"
output = "out"
include = ["/knight-small.png", "/slime-small.png", "noisy/"]
cell = 1
outline = "outer"
atlas = "all"

[[rule.override]]
match = "noisy/"
sequence = true
"""
RULES = """
[[rule]]
source = "../../art"
output = "out"
include = ["/slime.png", "/sheet.png", "/knight-sketch.png", "hop/"]
colors = 10

[[rule.override]]
match = "hop/"
sequence = true

[[rule.override]]
match = "sheet.png"
sheet = "2x2"

[[rule.override]]
match = "knight-sketch.png"
reference = "../../art/knight.png"
palette = "db16"
"""
PROJECTS = {"cells-project": CELLS_RULES, "project": RULES}


def hops(image, step):
    return [Image.fromarray(np.roll(image, -step * height, axis=0)) for height in (0, 1, 2, 1)]


def sheet_of(frames):
    return Image.fromarray(np.vstack([np.hstack(frames[:2]), np.hstack(frames[2:])]))


def sheet_with_gaps(frames):
    """A margin of 3 pixels, and gaps of 2."""
    padded = [ImageOps.expand(frame, 1) for frame in frames]
    return ImageOps.expand(sheet_of(padded), 2)


def with_noise(frame, seed):
    pixels = np.array(frame, int)
    pixels[..., :3] += np.random.default_rng(seed).integers(-3, 4, pixels[..., :3].shape)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def on_backdrop(image, *colors):
    """Two colours make a checkerboard."""
    squares = (np.indices(image.size[::-1]) // 8).sum(0) % len(colors)
    backdrop = Image.fromarray(np.array(colors, np.uint8)[squares]).convert("RGBA")
    return Image.alpha_composite(backdrop, image)


def as_sprite(image):
    """Hard edges and few colours, without any help from the code under test."""
    pixels = np.array(image) // 64 * 85
    pixels[..., 3] = np.where(pixels[..., 3] > 127, 255, 0)
    return Image.fromarray(pixels)


@pytest.fixture(scope="module")
def art(repository, wear, tmp_path_factory):
    """The examples, at sizes that keep the goldens small and the commands quick."""
    folder = tmp_path_factory.mktemp("golden") / "art"
    shutil.copytree(repository / "examples", folder / "examples")

    def render(name, width):
        data = resvg_py.svg_to_bytes(svg_path=str(folder / f"examples/{name}.svg"), width=width)
        return Image.open(io.BytesIO(data)).convert("RGBA")

    widths = {"knight": 192, "knight-sketch": 192, "lighthouse": 192, "slime": 96}
    stills = {name: render(name, width) for name, width in widths.items()}
    stills |= {f"{name}-small": render(name, width // 3) for name, width in widths.items()}
    frames, small_frames = hops(stills["slime"], 3), hops(stills["slime-small"], 1)
    sprite = as_sprite(render("knight", 40))
    stills |= {
        "sheet": sheet_of(frames),
        "sheet-small": sheet_of(small_frames),
        "sheet-with-gaps": sheet_with_gaps(small_frames),
        "sheet-on-squares": on_backdrop(sheet_of(frames), (255, 255, 255), (204, 204, 204)),
        "knight-on-green": on_backdrop(stills["knight"], (0, 255, 0)),
        "sprite": sprite,
        "sprite-on-white": on_backdrop(sprite, (255, 255, 255)),
        "sprite-enlarged": sprite.resize((160, 160), Image.Resampling.NEAREST),
        "sprite-smoothed": sprite.resize((160, 160), Image.Resampling.BILINEAR),
        "sprite-worn": on_backdrop(Image.fromarray(wear(np.array(sprite), 7.4)), (0, 255, 0)),
        **{f"worn/{n}": Image.fromarray(wear(np.roll(sprite, n, 1), 6.5)) for n in range(2)},
        **{f"hop/{n}": frame for n, frame in enumerate(frames)},
        **{f"noisy/{n}": with_noise(small_frames[n // 2], n) for n in range(4)},
    }
    for name, image in stills.items():
        (folder / name).parent.mkdir(exist_ok=True)
        image.save(folder / f"{name}.png")
    # More than 48 frames, so that the palette is fitted on some and the rest are streamed.
    pan = [stills["lighthouse-small"].crop((x, 20, x + 12, 28)) for x in range(52)]
    for name, (first, *rest) in {"hop": frames, "long": pan}.items():
        first.save(folder / f"{name}.png", save_all=True, append_images=rest, duration=80, loop=0)
    return folder


@pytest.mark.parametrize("name", [*EXACT, *NETWORK])
def test_a_command_makes_the_pictures_that_it_did(name, art, check_golden, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(art, tmp_path / "art"))
    words, made = shlex.split((EXACT | NETWORK)[name]), Path("out")
    if words[0] == "build":
        project = tmp_path / "projects" / words[1]
        project.mkdir(parents=True)
        (project / "spritewright.toml").write_text(PROJECTS[words[1]])
        words[1], made = str(project), project / "out"
    elif "-o" not in words:
        words += ["-o", "out"]
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    check_golden(name, made, network=name in NETWORK)


def test_every_golden_has_a_case():
    kept = {folder.name for folder in Path(__file__).with_name("expected").glob("[!.]*")}
    assert kept == {*EXACT, *NETWORK}
