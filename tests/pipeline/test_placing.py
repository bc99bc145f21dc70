"""`together`, and the anchor as a pivot."""

import json
import shutil

import numpy as np
import pytest
import yaml
from PIL import Image

SIZED = '[[rule]]\nsource = "art"\noutput = "out"\nsize = "x16"\ntrim = true\ntogether = true\n'


def pose(game, name, width, height, color="#c04030", margin=6):
    (game / "art" / name).parent.mkdir(parents=True, exist_ok=True)
    image = Image.new("RGBA", (width + 2 * margin, height + 2 * margin))
    image.paste(color, (margin, margin, margin + width, margin + height))
    image.save(game / f"art/{name}.png")


def rows(game, name):
    """The first and the last that show anything."""
    shown = np.flatnonzero(game.pixels(f"out/{name}.png")[..., 3].any(1))
    return shown[0], shown[-1]


def colors(game, *names):
    pixels = np.vstack([game.pixels(f"out/{name}.png").reshape(-1, 4) for name in names])
    return len(np.unique(pixels[pixels[:, 3] > 0], axis=0))


def test_each_folder_has_its_own_scale_and_a_new_pose_says_when_it_changes(game):
    game.write("spritewright.toml", SIZED)
    pose(game, "hero/stand", 32, 64)
    pose(game, "hero/duck", 48, 32, margin=20)
    pose(game, "bat/fly", 32, 32)
    assert "said" not in game.build()
    assert [rows(game, name) for name in ("hero/stand", "hero/duck", "bat/fly")] == [
        (0, 15),
        (8, 15),
        (0, 15),
    ]
    assert {game.pixels(f"out/hero/{name}.png").shape for name in ("stand", "duck")} == {
        (16, 12, 4)
    }

    pose(game, "hero/sit", 32, 48)
    assert "said" not in game.build()
    shutil.rmtree(game / ".spritewright")
    game.build("--check")
    pose(game, "hero/jump", 32, 128)
    found = game.build()
    assert found["said"] == (
        "art/hero: its sprites are now drawn 50% smaller, to fit art/hero/jump.png; "
        "for the old scale, give cell = 4 in place of size"
    )
    assert found["fresh"] == ["out/bat/fly.png"]
    assert rows(game, "hero/stand") == (8, 15)
    assert game.tree() == game.clean_build().tree()


def test_a_scale_that_no_new_art_changed_is_told_only_if_the_rules_are_the_same(game):
    game.write("spritewright.toml", SIZED)
    pose(game, "stand", 32, 64)
    pose(game, "duck", 32, 32)
    game.build()
    (game / "art/stand.png").rename(game / "art/tall.png")
    assert game.build() == {
        "built": ["out/tall.png"],
        "fresh": ["out/duck.png"],
        "removed": ["out/stand.png"],
    }
    game.write("spritewright.toml", SIZED.replace("x16", "x8"))
    assert "said" not in game.build()
    (game / "art/tall.png").unlink()
    assert "100% larger" in game.build()["said"]
    assert (game / "spritewright.lock").read_text().count('"together"') == 1


def test_a_group_has_one_palette_unless_an_override_gives_another(game):
    game.rules(
        'together = true\ncolors = 3\n[[rule.override]]\nmatch = "odd*"\npalette = ["ff00ff"]'
    )
    for seed, name in enumerate(["a", "b", "c", "odd"]):
        game.draw(f"art/{name}.png", seed, size=(12 + seed, 10))
    game.build()
    assert colors(game, *"abc") == 3
    assert game.pixels("out/odd.png")[5, 7].tolist() == [255, 0, 255, 255]
    assert game.pixels("out/a.png").shape == game.pixels("out/odd.png").shape


def test_a_new_pose_spares_a_retouched_one_and_a_broken_one_stops_no_other(game):
    game.rules("together = true")
    pose(game, "a", 4, 4)
    game.build()
    game.draw("out/a.png", 1)
    pose(game, "b", 8, 8)
    game.write("art/broken.png", "no picture")
    found = game.build(status=1)
    assert [found[state] for state in ("retouched", "built", "failed")] == [
        ["out/a.png"],
        ["out/b.png"],
        ["out/broken.png"],
    ]
    assert game.shows("out/a.png", 1)


def test_unequal_frames_are_aligned_by_the_anchor(game):
    game.rules('sequence = true\nanchor = "bottom-left"')
    pose(game, "walk1", 4, 6, margin=0)
    pose(game, "walk2", 2, 4, margin=0)
    game.build()
    expected = np.zeros((6, 8), bool)
    expected[:, :4] = expected[2:, 4:6] = True
    assert np.array_equal(game.pixels("out/walk.png")[..., 3] > 0, expected)
    frames = json.loads((game / "out/walk.json").read_text())["frames"].values()
    assert [frame["anchor"] for frame in frames] == [{"x": 0, "y": 1}] * 2


def test_the_anchor_is_unitys_pivot(game):
    def importer(name):
        game.build()
        return yaml.safe_load(game.tree()[f"{name}.png.meta"])["TextureImporter"]

    rules = 'engine = "unity"\nanchor = "{}"\n[[rule.override]]\nmatch = "b.png"\natlas = true'
    game.rules(rules.format("bottom"))
    for name in "ab":
        pose(game, name, 4, 8, margin=2)
    assert (importer("a")["alignment"], importer("a")["spritePivot"]) == (9, {"x": 0.5, "y": 0})
    assert importer("art")["spriteSheet"]["sprites"][0]["pivot"] == {"x": 0.5, "y": -0.25}
    game.rules(rules.format("top-left"))
    assert importer("art")["spriteSheet"]["sprites"][0]["pivot"] == {"x": -0.5, "y": 1.25}


@pytest.mark.godot
def test_the_anchor_is_the_centre_of_godots_textures(game, godot):
    game.rules('atlas = "hero"\nanchor = "bottom"')
    game.draw("art/a.png", 1)
    game.build()
    godot("--import")
    path = "res://out/hero.sprites/a.tres"
    still = json.loads(godot("-s", "stills.gd", "--", path).partition("FOUND ")[2])[path]
    frames = json.loads(godot("-s", "inspect.gd").partition("FOUND ")[2])["animations"]["a"]
    standing = np.pad(game.picture(1), ((0, 10), (0, 0), (0, 0))).tobytes().hex()
    assert [still["pixels"]] == frames["frames"] == [standing]


def test_a_reference_among_its_sketches_is_measured_as_it_is(game, repository):
    game.write("spritewright.toml", f'{SIZED}reference = "art/knight.svg"')
    for name in ("knight.svg", "knight-sketch.svg"):
        game.write(f"art/{name}", (repository / "examples" / name).read_bytes())
    game.build()
    # The sketch's paper, which is larger than either figure, has not counted.
    assert rows(game, "knight") == (0, 15)
    assert rows(game, "knight-sketch")[1] == 15
