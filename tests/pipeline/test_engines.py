import json
import re
import shutil

import numpy as np
import pytest
import yaml
from PIL import Image


def guid(game, name):
    return re.search(r"guid: ([0-9a-f]{32})\n", (game / f"out/{name}.meta").read_text())[1]


def test_unity_gets_point_filtering_and_the_same_guid_in_every_clone(game):
    game.rules('engine = "unity"\npixels_per_unit = 32')
    game.draw("art/a.png")
    game.draw("art/b.png")
    game.build()
    meta = (game / "out/a.png.meta").read_text()
    for line in ["filterMode: 0", "textureCompression: 0", "spritePixelsToUnits: 32"]:
        assert f" {line}\n" in meta
    assert guid(game, "a.png") != guid(game, "b.png")
    assert game.clean_build().tree() == game.tree()


@pytest.mark.parametrize(("engine", "ending"), [("unity", ".meta"), ("godot", ".import")])
def test_settings_survive_edits_renames_and_deletion(game, engine, ending):
    def settings(name):
        game.build()
        return (game / f"out/{name}.png{ending}").read_text()

    game.engine(engine)
    game.draw("art/a.png")
    game.draw("art/other.png", 9)
    mine = settings("a") + "mine\n"
    game.write(f"out/a.png{ending}", mine)
    game.draw("art/a.png", 1)
    assert settings("a") == mine
    (game / "art/a.png").rename(game / "art/b.png")
    assert settings("b") == mine
    (game / "art/b.png").unlink()
    game.build()
    assert sorted(game.tree()) == ["other.png", f"other.png{ending}"]
    game.draw("art/b.png", 2)
    assert settings("b") == mine
    (game / "art/b.png").unlink()
    game.build()
    game.draw("art/moved/c.png", 2)
    assert settings("moved/c") == mine


def test_no_two_sprites_share_a_guid(game):
    game.engine("unity")
    for name in ["a", "twin"]:
        game.draw(f"art/{name}.png")
    game.build()
    first = guid(game, "a.png")
    (game / "art/a.png").rename(game / "art/b.png")
    game.build()
    game.draw("art/a.png")
    game.build()
    committed = game.clone()
    (game / "art/b.png").unlink()
    game.build()
    shutil.copytree(committed.root, game.root, dirs_exist_ok=True)
    game.draw("art/copy.png")
    game.build()
    assert guid(game, "b.png") == first
    assert len({guid(game, f"{name}.png") for name in ["a", "b", "twin", "copy"]}) == 4


def test_unity_slices_follow_the_atlas_and_keep_what_was_set(game):
    def slices():
        game.build()
        importer = yaml.safe_load((game / "out/art.png.meta").read_text())["TextureImporter"]
        assert importer["spriteMode"] == 2
        return {cut["name"]: cut for cut in importer["spriteSheet"]["sprites"]}

    game.rules('engine = "unity"\natlas = true\nsequence = true')
    for seed, name in enumerate(["a: #b", "gone", "walk1"]):
        game.draw(f"art/{name}.png", seed)
    before, meta = slices(), game / "out/art.png.meta"
    assert before["walk_0"]["pivot"] == pytest.approx({"x": 4 / 9, "y": 4 / 6}, abs=1e-5)
    meta.write_text(re.sub(r"      pivot: .*", "      pivot: {x: 0, y: 0}", meta.read_text()))
    (game / "art/gone.png").unlink()
    game.draw("art/big.png", 4, size=(30, 30))
    after = slices()
    assert sorted(after) == ["a: #b", "big", "walk_0"]
    cut = after["a: #b"]
    assert (cut["internalID"], cut["pivot"]) == (before["a: #b"]["internalID"], {"x": 0, "y": 0})
    box, upward, picture = cut["rect"], game.pixels("out/art.png")[::-1], game.picture(0)
    pixels = upward[box["y"] :, box["x"] :][: box["height"], : box["width"]][::-1]
    assert np.array_equal(pixels, picture.crop(picture.getbbox()))


def test_a_renamed_animation_keeps_its_speed_and_uid(game):
    game.rules('engine = "godot"\nsequence = true')
    game.draw("art/walk1.png")
    game.build()

    def edited(text):
        text = text.replace(b'"speed": 10.0', b'"speed": 3.0')
        return text.replace(b"format=3]", b'format=3 uid="uid://abc"]')

    game.write("out/walk.tres", edited(game.tree()["walk.tres"]))
    (game / "art/walk1.png").rename(game / "art/run1.png")
    game.build()
    assert game.tree()["run.tres"] == edited(game.clean_build().tree()["run.tres"])
    assert b"uid://abc" in game.tree()["run.tres"]


def test_sprite_frames_that_are_not_ours_are_kept(game):
    game.rules('engine = "godot"\nsequence = true')
    game.draw("art/walk1.png")
    game.write("out/walk.tres", "mine")
    assert "out/walk.tres: kept" in game.build(status=1)["said"]
    assert game.tree() == {"walk.tres": b"mine"}


def test_a_source_folder_that_the_game_uses_is_not_hidden(game):
    game.write("project.godot", "")
    game.draw("art/a.png")
    game.write("art/level.tscn", "")
    assert "level.tscn" in game.build()["said"]
    assert not (game / "art/.gdignore").exists()


@pytest.mark.godot
def test_real_godot(game, godot):
    def inspect(*words):
        godot("--import")
        return json.loads(godot("-s", "inspect.gd", "--", *words).partition("FOUND ")[2])

    def same(found, pixels):
        return bytes.fromhex(found) == np.asarray(pixels).tobytes()

    game.rules(
        'colors = "all"\nalpha = "soft"\n[[rule.override]]\nmatch = "hero/"\n'
        'sequence = true\nfps = 8\natlas = { name = "hero", extrude = 1 }'
    )
    odd = 'hero/a "b" \\ é'
    for seed, name in enumerate(["tile", "hero/walk1", "hero/walk2", odd]):
        game.draw(f"art/{name}.png", seed)
    noise = np.random.default_rng(0).integers(0, 256, (32, 32, 4), np.uint8)
    Image.fromarray(noise).save(game / "art/noise.png")
    game.build()

    found = inspect("edit")
    assert sorted(found["textures"]) == ["hero.png", "noise.png", "tile.png"]
    for name, texture in found["textures"].items():
        assert same(texture["pixels"], game.pixels(f"out/{name}"))
    walk = found["animations"]["hero/walk"]
    assert (walk["speed"], walk["loop"], len(walk["frames"])) == (8, True, 2)
    assert same(found["animations"][odd]["frames"][0], game.picture(3))
    assert not list((game / "art").rglob("*.import"))
    game.build("--check")

    # Godot has now rewritten every one of its files, and the SpriteFrames were edited.
    uid = found["textures"]["tile.png"]["uid"]
    (game / "art/tile.png").rename(game / "art/floor.png")
    game.draw("art/hero/walk3.png", 4)
    game.draw("art/hero/big.png", 5, size=(30, 30))
    game.build()
    found = inspect()
    assert found["textures"]["floor.png"]["uid"] == uid
    assert same(found["textures"]["floor.png"]["pixels"], game.picture(0))
    walk, mine = found["animations"]["hero/walk"], found["animations"]["mine"]
    assert (walk["speed"], walk["loop"], len(walk["frames"])) == (3, False, 3)
    assert same(mine["frames"][0], game.picture(3))
    assert same(mine["frames"][1], game.pixels("out/noise.png"))
    assert same(found["animations"]["hero/big"]["frames"][0], game.picture(5, (30, 30)))

    # The sprite that "mine" shows goes away, and comes back under another name.
    (game / f"art/{odd}.png").rename(game / "away")
    game.build()
    assert len(inspect()["animations"]["mine"]["frames"]) == 1
    (game / "away").rename(game / "art/hero/it's.png")
    game.build()
    assert inspect("save")["animations"]["mine"] == mine
    (game / "art/hero/it's.png").unlink()
    game.build()
    assert sorted(inspect()["animations"]) == ["hero/big", "hero/walk", "mine"]
