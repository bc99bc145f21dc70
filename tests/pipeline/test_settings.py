"""What was set in an engine outlasts a sprite's absence and its renaming, and goes to no other."""

import re
import shutil

import numpy as np
import pytest
import yaml
from PIL import Image

from spritewright.atlas.godot import frame_id_prefix


def retouch(game, name):
    pixels = game.pixels(name).copy()
    pixels[4:6, 4:7] = 255
    Image.fromarray(pixels).save(game / name)


def edit(game, name, old, new):
    text = (game / name).read_text()
    assert old in text
    game.write(name, text.replace(old, new))


def move(game, old, new):
    (game / new).parent.mkdir(parents=True, exist_ok=True)
    (game / old).rename(game / new)


def slices(game, name="art"):
    importer = yaml.safe_load((game / f"out/{name}.png.meta").read_text())["TextureImporter"]
    assert importer["spriteMode"] == 2
    cuts = importer["spriteSheet"]["sprites"]
    for key in ("name", "spriteID", "internalID"):
        assert len({cut[key] for cut in cuts}) == len(cuts)
    return {cut["name"]: cut for cut in cuts}


def customise(game, engine):
    """An atlas, with something set for each sprite."""
    game.rules(f'engine = "{engine}"\natlas = true\nsequence = true')
    for seed, name in enumerate(["coin", "gem", "walk1", "walk2"]):
        game.draw(f"art/{name}.png", seed)
    game.build()
    if engine == "unity":
        edit(game, "out/art.png.meta", "      spriteID", "      border: {x: 2}\n      spriteID")
        meta = game / "out/art.png.meta"
        meta.write_text(re.sub(r"      pivot: .*", "      pivot: {x: 0, y: 0}", meta.read_text()))
        return
    textures = [frame_id_prefix(name) + number for name, number in [("coin", "0"), ("walk", "1")]]
    frames = ", ".join(f'{{"duration": 2.0, "texture": SubResource("{one}")}}' for one in textures)
    mine = f'{{\n"frames": [{frames}],\n"loop": true,\n"name": &"mine",\n"speed": 1.0\n}}, '
    edit(game, "out/art.tres", '"speed": 5.0', '"speed": 3.0')
    edit(game, "out/art.tres", '"speed": 10.0', '"speed": 4.0')
    edit(game, "out/art.tres", '"duration": 1.0', '"duration": 1.5')
    edit(game, "out/art.tres", "animations = [", f"animations = [{mine}")
    (game / "out/art.png").unlink()  # So that the file is laid out by a build.
    game.build()


def settings(game, engine):
    return slices(game) if engine == "unity" else game.tree()["art.tres"].decode()


@pytest.mark.parametrize("engine", ["godot", "unity"])
@pytest.mark.parametrize("away", [["coin"], ["walk2"], ["walk1", "coin", "walk2"]])
def test_members_that_were_away_come_back_as_they_were(game, engine, away):
    customise(game, engine)
    before = settings(game, engine)
    for name in away:
        move(game, f"art/{name}.png", f"away/{name}.png")
        game.build()
    assert settings(game, engine) != before
    for name in away:
        move(game, f"away/{name}.png", f"art/{name}.png")
        game.build()
    assert settings(game, engine) == before


@pytest.mark.parametrize("how", ["at once", "edited", "after a while"])
def test_renamed_members_keep_their_godot_settings(game, how):
    customise(game, "godot")
    for name in ["coin", "walk1", "walk2"]:
        move(game, f"art/{name}.png", f"away/{name}.png")
    if how == "edited":
        retouch(game, "away/coin.png")
    elif how == "after a while":
        game.build()
    move(game, "away", "art/new")
    game.build()
    text = settings(game, "godot")
    assert re.findall(r'"name": &"(.*)",\n"speed": (.*)', text) == [
        ("gem", "3.0"),
        ("mine", "1.0"),
        ("new/coin", "3.0"),
        ("new/walk", "4.0"),
    ]
    assert text.count('"duration": 1.5') == 4
    assert re.findall(r'"duration": 2.0,\n"texture": SubResource\("(.*)"', text) == [
        frame_id_prefix("new/coin") + "0",
        frame_id_prefix("new/walk") + "1",
    ]


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_renamed_member_keeps_its_unity_border_and_id(game, is_edited):
    customise(game, "unity")
    old = slices(game)["coin"]
    table = f"    nameFileIdTable:\n      coin: {old['internalID']}\n"
    game.write("out/art.png.meta", (game / "out/art.png.meta").read_text() + table)
    move(game, "art/coin.png", "art/gold.png")
    if is_edited:
        retouch(game, "art/gold.png")
    game.build()
    game = game.clone()
    game.draw("art/coin.png", 8)
    game.build()
    new = slices(game)
    assert all(new["gold"][key] == old[key] for key in ("border", "pivot", "internalID"))
    assert "border" not in new["coin"]
    sheet = yaml.safe_load(game.tree()["art.png.meta"])["TextureImporter"]["spriteSheet"]
    assert sheet["nameFileIdTable"] == {"gold": old["internalID"]}


def test_a_unity_pivot_stays_on_its_point_when_trimming_changes(game):
    customise(game, "unity")
    game.draw("art/gem.png", 0)  # A row taller, at the top.
    edit(game, "out/art.png.meta", "{x: 0, y: 0}", "{x: 0.25, y: 1}")
    game.build()
    assert slices(game)["gem"]["pivot"] == {"x": 0.25, "y": 7 / 8}


def test_a_new_member_inherits_nothing(game):
    customise(game, "godot")
    (game / "art/coin.png").unlink()
    game.draw("art/key.png", 9)
    game.build()
    assert '"name": &"key",\n"speed": 5.0' in settings(game, "godot")


def test_a_new_member_replaces_no_animation_of_the_users(game):
    customise(game, "godot")
    before = game.tree()
    game.draw("art/mine.png", 9)
    assert 'would replace your animation "mine"' in game.build(status=1)["said"]
    assert game.tree() == before


def test_a_renamed_atlas_keeps_its_settings_though_its_members_change(game):
    customise(game, "unity")
    before = slices(game)
    move(game, "art/coin.png", "coin.png")
    game.build()
    game.rules('engine = "unity"\natlas = "all"\nsequence = true')
    move(game, "coin.png", "art/coin.png")
    game.build()
    assert slices(game, "all") == before


def test_unity_slices_have_distinct_names(game):
    game.rules('engine = "unity"\natlas = true\n[[rule.override]]\nmatch = "a1.*"\nsequence = true')
    for seed, name in enumerate(["ui/coin", "ui_coin", "a1", "a_0"]):
        game.draw(f"art/{name}.png", seed)
    game.build()
    before = slices(game)
    assert sorted(before) == ["a_0", "a_0 (2)", "ui_coin", "ui_coin (2)"]
    (game / "art/ui_coin.png").unlink()
    game.build()
    assert slices(game)["ui_coin (2)"]["internalID"] == before["ui_coin (2)"]["internalID"]


def test_a_still_that_becomes_an_animation_and_back_keeps_its_unity_id(game):
    game.rules('engine = "unity"\nsequence = true')
    game.draw("art/coin.png")
    game.build()
    move(game, "art/coin.png", "art/coin1.png")
    game.draw("art/coin2.png", 1)
    game.build()
    assert slices(game, "coin")["coin_0"]["internalID"] == 21300000
    shutil.rmtree(game / "art")
    game.draw("art/coin.png", size=(20, 10))
    game.build()
    (cut,) = slices(game, "coin").values()
    assert (cut["internalID"], cut["rect"]["width"]) == (21300000, 20)


@pytest.mark.parametrize(("engine", "ending"), [("unity", ".meta"), ("godot", ".import")])
def test_sources_that_are_renamed_and_edited_keep_their_ids(game, engine, ending):
    game.engine(engine)
    for name, seed in {"a": 0, "b": 0, "c": 5}.items():
        game.draw(f"art/{name}.png", seed)
    pixels = game.pixels("art/b.png").copy()
    pixels[7, 2:-1] = np.array([9, 9, 9, 255])
    Image.fromarray(pixels).save(game / "art/b.png")
    game.build()
    for name in "abc":
        game.write(f"out/{name}.png{ending}", f"set for {name}\n")
    for old, new in {"a": "y", "b": "x"}.items():
        move(game, f"art/{old}.png", f"art/{new}.png")
        retouch(game, f"art/{new}.png")
    (game / "art/c.png").unlink()
    game.draw("art/z.png", 6)
    game.build()
    found = {name: game.tree()[f"{name}.png{ending}"] for name in "xyz"}
    assert (found["x"], found["y"]) == (b"set for b\n", b"set for a\n")
    assert b"set for" not in found["z"]


@pytest.mark.parametrize("link", ['path="res://art/logo.png"', 'uid="uid://logo"'])
@pytest.mark.parametrize("is_hidden_already", [False, True])
def test_an_excluded_picture_that_a_scene_uses_is_not_hidden(game, link, is_hidden_already):
    game.write("project.godot", "")
    game.rules('exclude = "logo.png"')
    game.draw("art/a.png")
    game.draw("art/logo.png")
    if is_hidden_already:
        assert "art/.gdignore" in game.build()["built"]
    game.write("art/logo.png.import", '[remap]\nuid="uid://logo"\n')
    game.write("title.tscn", f'[ext_resource type="Texture2D" {link} id="1"]')
    for _ in range(2):
        assert "Godot imports these sources too" in game.build()["said"]
        assert not (game / "art/.gdignore").exists()


def test_outputs_that_move_among_the_sources_are_not_hidden(game):
    game.write("project.godot", "")
    game.draw("art/a.png")
    game.build()
    game.write("spritewright.toml", '[[rule]]\nsource = "art"\noutput = "art/out"\ncell = 1')
    assert "art/.gdignore" in game.build()["removed"]
    assert not (game / "art/.gdignore").exists()
