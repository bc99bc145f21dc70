import json
from fractions import Fraction

import numpy as np
import pytest
from click.testing import CliRunner

import spritewright
from spritewright.cli import main
from spritewright.formats.animated import read_animation
from spritewright.formats.animation import Animation, Frame
from spritewright.formats.palettes import read_palette
from spritewright.formats.write import write_animation


@pytest.mark.parametrize(
    ("markers", "made"),
    [
        ([], ["assets/sprites/hero.png"]),
        (["project.godot"], ["art/.gdignore", "assets/sprites/hero.png.import"]),
        (["Assets/a", "ProjectSettings/a"], ["Assets/Sprites/hero.png.meta"]),
    ],
)
def test_init_works_at_once(game, markers, made):
    (game / "spritewright.toml").unlink()
    for marker in markers:
        game.write(marker, "")
    game.run("init")
    game.build()
    game.draw("art/hero.png")
    game.build()
    assert all((game / name).exists() for name in made)
    assert "there already" in game.run("init", status=1).stderr


def test_every_commented_line_of_init_is_valid(game):
    (game / "spritewright.toml").unlink()
    game.run("init")
    lines = (game / "spritewright.toml").read_text().splitlines()
    lines = [
        line[2:] if line[:2] == "# " and ("=" in line or "[" in line) else line for line in lines
    ]
    game.write("spritewright.toml", "\n".join(lines))
    game.draw("art/bosses/ogre.png")
    game.draw("hero.png", 1)
    assert game.build() == {"built": ["assets/sprites/sprites.png"]}


def test_the_smallest_file_gives_what_python_gives(game, monkeypatch):
    rules = '[[rule]]\r\nsource = "art"\r\noutput = "assets/sprites"\r\ncell = 4\r\n'
    game.write("spritewright.toml", "\ufeff" + rules)
    game.draw("art/foes/bat.png", size=(40, 32))
    monkeypatch.chdir(game / "art/foes")
    assert CliRunner().invoke(main, ["build"]).exit_code == 0
    expected = spritewright.pixelize(game / "art/foes/bat.png", cell=4).convert("RGBA")
    assert np.array_equal(game.pixels("assets/sprites/foes/bat.png"), expected)


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("colours = 4", ["rule 1 (art)", "'colours'", "Did you mean colors?"]),
        ('dither = "beyer"', ["rule 1 (art)", "dither", "Did you mean bayer?"]),
        ("size = 8", ["rule 1", "cell and size"]),
        ("atlas = { pading = 1 }", ["rule 1", "Did you mean padding?"]),
        ("padding = 1", ["rule 1", "belongs to the atlas"]),
        ('atlas = "../x"', ["plain file name"]),
        ("include = 3", ["rule 1", "include"]),
        ('palette = "gone.gpl"', ["rule 1", "gone.gpl", "no such file"]),
        ('like = "gone.png"', ["rule 1", "gone.png"]),
        ('[[rule.override]]\nmatch = "a"\nfps = 0', ["rule 1", "override 1", "fps"]),
        ("[[rule.override]]\nsize = 8", ["override 1", "match"]),
        ('[[rule]]\nsource = "ui"', ["rule 2 (ui)", "output"]),
        ('[[rule]]\nsource = "ui"\noutput = "../x"', ["rule 2", "out of the project"]),
        ('[[rule]]\nsource = "ui"\noutput = "art"', ["rule 2", "source folder too"]),
        ("[default]", ["Did you mean defaults?"]),
        ("[defaults]\nengine = 'gadot'", ["[defaults]", "Did you mean godot?"]),
        ("cell = ", ["not valid TOML", "line 6"]),
    ],
)
def test_a_mistake_is_named_in_one_line(game, more, words):
    game.rules(more)
    said = game.run("build", status=2).stderr
    assert said.count("\n") == 1
    assert all(word in said for word in ["spritewright.toml", *words]), said


def test_defaults_filters_and_overrides(game):
    game.rules(
        'include = ["*.png"]\nexclude = "drafts/"\n'
        '[[rule.override]]\nmatch = "boss*"\nsize = "4x4"\n'
        '[[rule.override]]\nmatch = ["foes/**/boss.png"]\nscale = 3\n'
        '[[rule.override]]\nmatch = "typo"\n',
        before='[defaults]\nscale = 2\nexclude = ["_*"]',
    )
    litter = [".a.png", "a-autosave.png", "a.sync-conflict-1.png", "_a.png", "foes/drafts/a.png"]
    for name in ["HERO.PNG", "boss.png", "foes/boss.png", "b.tga", *litter]:
        game.draw(f"art/{name}")
    assert "typo matches nothing" in game.build()["said"]
    sizes = {name: game.pixels(f"out/{name}").shape[:2] for name in game.tree()}
    assert sizes == {"HERO.png": (20, 24), "boss.png": (8, 8), "foes/boss.png": (12, 12)}


COLOR, OUTLINE = 'outline_color = "#102030"\n', 'outline = "inner"\n'
OVERRIDE = '[[rule.override]]\nmatch = "a*"\n'


@pytest.mark.parametrize(
    ("rule", "note"),
    [
        (COLOR, "in the rule for art, outline_color has no effect without an outline"),
        (OVERRIDE + "dither-strength = 0.5", "override for a* below art, dither_strength has no"),
        ("transparent = false", "transparent has no effect without a reference"),
        (COLOR + OVERRIDE + COLOR + OUTLINE, "in the rule for art, outline_color"),
    ],
)
def test_a_key_without_effect_gets_a_note_and_the_project_builds(game, rule, note):
    game.rules(rule)
    game.draw("art/a.png")
    result = game.build()
    assert result["built"] == ["out/a.png"]
    assert result["note"] == ["spritewright.toml"]
    assert note in result["said"]
    game.build("--check")


@pytest.mark.parametrize(
    ("defaults", "rule"),
    [
        (COLOR, ""),
        (OUTLINE, COLOR),
        ('dither = "bayer"', 'colors = "all"'),
        ("", COLOR + OVERRIDE + OUTLINE),
        ("", COLOR + OUTLINE + OVERRIDE + 'outline = "none"'),
        ("", OVERRIDE + COLOR + OVERRIDE + OUTLINE),
    ],
)
def test_an_inherited_key_or_one_that_serves_some_file_gets_no_note(game, defaults, rule):
    game.rules(rule, before=f"[defaults]\n{defaults}")
    game.draw("art/a.png")
    assert game.build() == {"built": ["out/a.png"]}


def test_a_full_shared_palette_stays_as_it_is(game):
    game.rules('[[rule.override]]\nmatch = "own.png"\ncolors = "auto"', "[palette]\ncolors = 5")
    for seed, name in enumerate(["a", "b", "own"]):
        game.draw(f"art/{name}.png", seed)
    assert "palette.gpl" in game.build("--check", status=1)["built"]
    game.build()
    palette, before = read_palette(game / "palette.gpl").tolist(), game.tree()
    game.draw("art/c.png", 7)
    assert game.build()["built"] == ["out/c.png"]
    assert game.tree().items() > before.items()
    assert len(palette) == 5
    for name in "abc":
        pixels = game.pixels(f"out/{name}.png")
        assert all(color in palette for color in pixels[pixels[..., 3] > 0][:, :3].tolist())
    assert game.shows("out/own.png", 2)


def test_numbered_files_are_variants_unless_a_rule_asks(game):
    game.rules('[[rule.override]]\nmatch = "hero/"\nsequence = true\nfps = 8\nloop = false')
    names = ["grass_01", "grass_02", "hero/walk_2", "hero/walk_10", "hero/run/01", "hero/face"]
    for seed, name in enumerate(names):
        game.draw(f"art/{name}.png", seed)
    game.build()
    sheets = [f"hero/{name}.{kind}" for name in ("run", "walk") for kind in ("json", "png")]
    assert sorted(game.tree()) == ["grass_01.png", "grass_02.png", "hero/face.png", *sheets]
    strip = game.pixels("out/hero/walk.png")[..., 3]
    assert np.array_equal(strip, np.hstack([game.picture(2), game.picture(3)])[..., 3])
    data = json.loads(game.tree()["hero/walk.json"])
    assert [frame["duration"] for frame in data["frames"].values()] == [125, 125]
    assert data["meta"]["frameTags"][0].items() > {"name": "walk", "repeat": "1"}.items()
    game.draw("art/hero/walk_02.tga")
    assert "are one frame" in game.build(status=1)["said"]


def test_an_animated_file_becomes_a_sheet_with_its_own_times(game):
    game.draw("art/coin.png")
    frames = {"append_images": [game.picture(1)], "duration": [50, 200]}
    game.picture(0).save(game / "art/coin.png", save_all=True, **frames)
    game.build()
    data = json.loads(game.tree()["coin.json"])
    assert [frame["duration"] for frame in data["frames"].values()] == [50, 200]
    game.draw("art/coin.png")
    game.build()
    assert list(game.tree()) == ["coin.png"]


def test_a_video_stays_a_video_beside_an_atlas(game):
    pytest.importorskip("av")
    game.rules("atlas = true")
    frames = [Frame(np.full((16, 16, 4), value, np.uint8), Fraction(1, 10)) for value in (254, 255)]
    write_animation(game / "art/intro.mkv", Animation(lambda: iter(frames), 2))
    game.draw("art/hero.png")
    assert game.build() == {"built": ["out/art.png", "out/intro.mkv"]}
    assert len(read_animation(game / "out/intro.mkv")) == 2
    game.build("--check")


def test_an_atlas_holds_every_sprite_and_outlasts_a_broken_one(game):
    game.rules(
        'atlas = { name = "all", padding = 2, extrude = 1 }\n'
        '[[rule.override]]\nmatch = "sky.png"\natlas = false'
    )
    for seed, name in enumerate(["b", "a", "ui/c", "sky"]):
        game.draw(f"art/{name}.png", seed)
    assert game.build() == {"built": ["out/all.png", "out/sky.png"]}

    def trimmed(name):
        box = json.loads(game.tree()["all.json"])["frames"][name]["frame"]
        return game.pixels("out/all.png")[box["y"] :, box["x"] :][: box["h"], : box["w"]]

    assert list(json.loads(game.tree()["all.json"])["frames"]) == ["a", "b", "ui/c"]
    game.write("art/a.png", b"broken")
    game.draw("art/b.png", 9)
    assert "art/a.png" in game.build(status=1)["said"]
    for name, seed in {"a": 1, "b": 9, "ui/c": 2}.items():
        picture = game.picture(seed)
        assert np.array_equal(trimmed(name), picture.crop(picture.getbbox()))
    game.build("--check", status=1)
    assert "would lose a" in game.clone().build(status=1)["said"]
    game.draw("art/a.png", 5)
    game.build()
    assert game.tree() == game.clean_build().tree()


@pytest.mark.parametrize(
    ("version", "status", "words"),
    [('"1"', 0, ""), ("2", 2, "upgrade"), ('"one"', 2, "Write format_version = 1")],
)
def test_the_format_version(game, version, status, words):
    game.rules(before=f"format_version = {version}")
    game.draw("art/a.png")
    assert words in game.run("build", status=status).stderr
