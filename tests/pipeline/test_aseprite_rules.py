import json
import re
from fractions import Fraction

import numpy as np
import pytest
import yaml

from spritewright.formats.animated import read_animation
from spritewright.formats.animation import Animation, Frame, Tag
from spritewright.formats.palettes import read_palette
from spritewright.formats.read import read_image
from spritewright.formats.write import write_animation, write_image
from spritewright_pipeline.engines.likeness import read_sprites

WALK, HIT = Tag("walk", range(3), is_ping_pong=True), Tag("hit", range(3, 5), 1, is_reversed=True)


def animate(game, name, *tags, count=6):
    frames = [Frame(np.asarray(game.picture(n)), Fraction(n + 1, 20)) for n in range(count)]
    write_animation(game / name, Animation(lambda: iter(frames), count, tags=tags))


def seeds(game, sheet):
    """Which pictures each of a sheet's sprites shows."""
    known = {game.picture(seed).tobytes(): seed for seed in range(6)}
    sprites = read_sprites(game / sheet).items()
    return {name: [known[frame.tobytes()] for frame in frames] for name, frames in sprites}


def test_tags_become_the_animations_of_a_sheet(game):
    animate(game, "art/hero.aseprite", WALK, HIT)
    game.build()
    assert seeds(game, "out/hero.png") == {"walk": [0, 1, 2, 1], "hit": [4, 3], "hero": [5]}
    data = json.loads((game / "out/hero.json").read_text())
    assert [tag.get("repeat") for tag in data["meta"]["frameTags"]] == [None, "1", None]
    assert [data["frames"][key]["duration"] for key in data["animations"]["hit"]] == [250, 200]


def test_tags_become_the_animations_of_an_atlas_and_outlast_a_neighbours_change(game):
    game.rules('atlas = "all"\nengine = "godot"')
    animate(game, "art/foes/bat.ase", WALK, HIT._replace(name="walk"), count=5)
    animate(game, "art/coin.aseprite", count=2)
    game.build()
    game.draw("art/gem.png", 4)
    game.build()
    bat = {"foes/bat/walk": [0, 1, 2, 1], "foes/bat/walk (2)": [4, 3]}
    assert seeds(game, "out/all.png") == bat | {"coin": [0, 1], "gem": [4]}
    assert '&"foes/bat/walk"' in (game / "out/all.tres").read_text()
    assert game.clean_build().tree() == game.tree()


def test_endless_repeats_fail_one_sprite(game):
    game.rules('atlas = "all"')
    animate(game, "art/hero.aseprite", Tag("spin", range(6), 60000))
    game.draw("art/gem.png", 4)
    assert "hero.aseprite: past the limit of 10,000 frames" in game.build(status=1)["said"]
    assert seeds(game, "out/all.png") == {"gem": [4]}


def test_unity_keeps_a_slices_id_as_tags_come_go_and_are_renamed(game):
    def ids(*tags, count):
        animate(game, "art/hero.aseprite", *tags, count=count)
        game.build()
        meta = yaml.safe_load((game / "out/hero.png.meta").read_text())
        slices = meta["TextureImporter"]["spriteSheet"]["sprites"]
        assert len({one["spriteID"] for one in slices}) == len(slices)
        return {one["name"]: one["internalID"] for one in slices}

    game.engine("unity")
    alone, both = ids(WALK, count=3), ids(HIT, WALK, count=5)
    assert (len(alone), len(set(both.values()))) == (4, 6)
    assert alone.items() < both.items()
    assert ids(HIT, WALK._replace(name="run"), count=5)["run_2"] == alone["walk_2"]
    assert ids(WALK, count=3) == alone


def test_godot_keeps_an_animations_settings_when_a_tag_is_added(game):
    game.engine("godot")
    animate(game, "art/hero.aseprite", WALK, count=3)
    game.build()
    game.write("out/hero.tres", (game / "out/hero.tres").read_text().replace(": 20.0", ": 7.0"))
    animate(game, "art/hero.aseprite", HIT, WALK, count=5)
    game.build()
    speeds = re.findall(r'"name": &"(\w+)",\n"speed": (.*)', (game / "out/hero.tres").read_text())
    assert dict(speeds) == {"walk": "7.0", "hit": "5.0"}


@pytest.mark.parametrize("exports", [["hero.png"], ["hero_1.png", "hero_2.png"]])
def test_an_export_beside_it_is_the_source_until_it_is_gone(game, exports):
    game.rules("sequence = true")
    animate(game, "art/hero.aseprite", WALK, count=3)
    game.write("art/swatches.ase", b"ASEF\0\1\0\0\0\0\0\0")
    for name in exports:
        game.draw(f"art/{name}", 5)
    assert game.build() == {"built": ["out/hero.png"]}
    assert list(seeds(game, "out/hero.png").values()) == [[5] * len(exports)]
    for name in exports:
        (game / "art" / name).unlink()
    game.build()
    assert seeds(game, "out/hero.png") == {"walk": [0, 1, 2, 1]}


def test_a_rule_writes_aseprite_files_and_keeps_a_retouched_one(game):
    inks = np.array([[[255, 255, 255, 255], [200, 0, 0, 255], [0, 0, 0, 255]]], np.uint8)
    write_image(game / "inks.aseprite", inks, inks[0, :, :3])
    game.rules('format = "aseprite"\nsequence = true\nfps = 8\npalette = "inks.aseprite"')
    animate(game, "art/hero.aseprite", WALK, HIT)
    for seed, name in enumerate(["gem", "run_1", "run_2"]):
        game.draw(f"art/{name}.png", seed)
    game.build()
    assert sorted(game.tree()) == ["gem.aseprite", "hero.aseprite", "run.aseprite"]
    assert game.clean_build().tree() == game.tree()
    assert read_animation(game / "out/hero.aseprite").tags == (WALK, HIT)
    run = read_animation(game / "out/run.aseprite")
    assert run.tags == (Tag("run", range(2)),)
    assert [frame.seconds for frame in run] == [Fraction(1, 8)] * 2
    assert np.array_equal(read_palette(game / "out/gem.aseprite"), inks[0, :, :3])

    write_image(game / "out/gem.aseprite", inks)
    assert game.build()["retouched"] == ["out/gem.aseprite"]
    game.draw("art/gem.png", 7)
    assert game.build(status=1)["kept"] == ["out/gem.aseprite"]
    (game / "art/gem.png").unlink()
    game.build()
    assert np.array_equal(read_image(game / "out/gem.aseprite"), inks)


def test_an_atlas_stays_a_png_and_says_so(game):
    game.rules('format = "aseprite"\natlas = "all"')
    game.draw("art/gem.png")
    assert "format has no effect on an atlas" in game.build()["said"]
    assert sorted(game.tree()) == ["all.json", "all.png"]
