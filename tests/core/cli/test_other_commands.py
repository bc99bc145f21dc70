import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from spritewright.formats.palettes import read_palette


def test_a_set_that_is_all_clear_has_no_palette(run, draw):
    draw("art/a.png", color=0), draw("art/b.png", color=0)
    assert "transparent" in run("palette art -o game.gpl", status=1).stderr


def test_one_palette_serves_a_set(run, draw):
    draw("art/a.png"), draw("art/b.gif", color=(0, 90, 200, 255))
    Path("art/bad.png").touch()
    assert "bad.png" in run("palette art -o game.gpl --colors 2", status=1).stderr
    assert sorted(read_palette(Path("game.gpl")).tolist()) == [[0, 90, 200], [255, 0, 77]]


@pytest.mark.parametrize("inputs", ["art", "art/a.png"])
@pytest.mark.parametrize("more", ["", "--palette pico-8"])
def test_a_palette_holds_the_kept_colours(run, draw, inputs, more):
    draw("art/a.png"), draw("art/b.png")
    run(f"palette {inputs} -o game.gpl --colors 2 --keep-colors 010203 {more}")
    assert sorted(read_palette(Path("game.gpl")).tolist()) == [[1, 2, 3], [255, 0, 77]]


def test_a_palette_can_be_the_part_of_another_that_a_set_needs(run, draw):
    draw("art/a.png"), draw("art/b.png", color=(10, 130, 80, 255))
    Path("all.hex").write_text("000000\nff004d\nffffff\n008751\n")
    run("palette art -o game.gpl --colors auto --palette all.hex")
    assert read_palette(Path("game.gpl")).tolist() == [[255, 0, 77], [0, 135, 81]]
    assert "an input" in run("palette art -o all.hex --palette all.hex --force", status=2).stderr


@pytest.mark.parametrize("limit", [8, 16, "auto"])
def test_a_large_picture_does_not_outvote_small_ones(run, draw, limit):
    sprites = [(200, 30, 40), (40, 160, 60), (240, 200, 40), (110, 70, 40), (20, 20, 20)]
    for index, color in enumerate(sprites):
        draw(f"art/{index}.png", color=(*color, 255))
    y, x = np.mgrid[:512, :512]
    Image.fromarray(np.dstack([x // 3, 60 + y // 3, 255 - x // 8]).astype(np.uint8)).save("sky.png")
    run(f"palette art sky.png -o game.gpl --colors {limit}")
    colors = read_palette(Path("game.gpl")).tolist()
    assert set(sprites) < set(map(tuple, colors))
    assert limit in (len(colors), "auto")


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("a.png -o a.png", 2, "input"),
        ("a.png -o p.act", 2, ".gpl"),
        ("a.png -o p.gpl --colors all", 2, "colors"),
        ("clear.png -o p.gpl", 1, "transparent"),
        ("gone.png -o p.gpl", 1, "no such file"),
    ],
)
def test_no_palette_is_written_on_failure(run, draw, listing, arguments, status, cause):
    draw("a.png"), draw("clear.png", color=0)
    (error,) = run(f"palette {arguments}", status).stderr.splitlines()
    assert cause in error
    assert listing(".") == ["a.png", "clear.png"]


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a real distribution on the path."""

    def install(name, entry_points="", code=""):
        site = tmp_path / "site"
        record = site / f"{name}-1.0.dist-info"
        record.mkdir(parents=True)
        (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        (record / "entry_points.txt").write_text(entry_points)
        (site / f"{name}.py").write_text(code)
        monkeypatch.syspath_prepend(site)

    return install


def test_another_package_adds_a_command_that_loads_only_when_called(run, draw, install):
    code = """
import click, spritewright

@click.command()
def bake():
    raise spritewright.OptionError("the oven is cold")
"""
    install("bakery", "[spritewright.commands]\nbake = bakery:bake", code)
    draw("a.png")
    run("pixelize a.png -o b.png --cell 1")
    assert "bakery" not in sys.modules
    assert run("bake", status=2).stderr == "Error: the oven is cold\n"
    assert "bake" in run("--help").stdout


def test_doctor_loads_the_model_and_runs_added_checks(run, install):
    code = """
from spritewright.cli.findings import Finding

def check():
    yield Finding("oven", "cold", "light it")
"""
    install("kitchen", "[spritewright.doctor]\noven = kitchen:check", code)
    words = " ".join(run("doctor --device cpu").stdout.split())
    assert "device cpu" in words
    assert "oven cold -> light it" in words


def test_doctor_reports_every_problem(run, install):
    install("onnxruntime_gpu", "[spritewright.doctor]\nlost = no_such_module:check")
    text = run("doctor --model nowhere", status=1).stdout
    for problem in ["overwrite each other", "not a model folder", "no_such_module"]:
        assert problem in text


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "spritewright", "pixelize", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "click" in imports
    assert not {"numpy", "onnxruntime", "PIL"} & set(imports)
