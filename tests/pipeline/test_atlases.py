"""An atlas's pages, and the AtlasTexture of each still."""

import json
import re

import numpy as np
import pytest
import yaml

PAGED = "atlas = { max_size = 21, trim = false }"  # Two sprites of 12x10 fit on a page.


def pages(game):
    files = sorted((game / "out").glob("*.json"))
    return [sorted(json.loads(file.read_text())["frames"]) for file in files]


def uid(game, name):
    return re.search(r'uid="(.*?)"', (game / f"out/{name}.tres").read_text())[1]


def draw(game, names):
    for name in names:
        game.draw(f"art/{name}.png", ord(name[-1]))


def test_sprites_stay_on_their_pages(game):
    game.rules(PAGED)
    draw(game, "bcdef")
    game.build()
    assert pages(game) == [["b", "c"], ["d", "e"], ["f"]]
    assert np.array_equal(game.pixels("out/art.page3.png"), game.picture(ord("f")))
    meta = json.loads((game / "out/art.json").read_text())["meta"]
    assert meta["related_multi_packs"] == ["art.page2.json", "art.page3.json"]
    draw(game, "a")
    for name in "de":
        (game / f"art/{name}.png").unlink()
    game.build()
    assert pages(game) == [["b", "c"], ["a"], ["f"]]
    (game / "art/a.png").unlink()
    game.build()
    assert pages(game) == [["b", "c"], [], ["f"]]
    (game / "art/f.png").unlink()
    game.build()
    assert sorted(game.tree()) == ["art.json", "art.png"]
    game.build("--check")


def test_pages_with_accents_are_up_to_date_after_a_build(game):
    game.rules(PAGED.replace("{", '{ name = "é",'))
    draw(game, "abc")
    game.build()
    assert game.build("--check") == {"fresh": ["out/é.png"]}


def test_an_animation_is_never_split(game):
    game.rules(f"{PAGED}\nsequence = true")
    draw(game, ["a", "walk1", "walk2"])
    game.build()
    assert pages(game) == [["a"], ["0", "1"]]
    draw(game, ["walk3"])
    assert "walk alone fits on no page" in game.build(status=1)["said"]


def test_a_retouched_page_is_kept(game):
    game.rules(PAGED)
    draw(game, "abc")
    game.build()
    game.draw("out/art.page2.png", 1)
    game.draw("art/c.png", 2)
    assert "out/art.page2.png: kept" in game.build(status=1)["said"]
    assert game.shows("out/art.page2.png", 1)


def test_unity_slices_each_page(game):
    game.rules(f'{PAGED}\nengine = "unity"')
    draw(game, "abc")
    game.build()
    metas = [yaml.safe_load(game.tree()[f"art{page}.png.meta"]) for page in ("", ".page2")]
    sprites = [meta["TextureImporter"]["spriteSheet"]["sprites"] for meta in metas]
    assert [[cut["name"] for cut in cuts] for cuts in sprites] == [["a", "b"], ["c"]]


def test_the_sprite_frames_outlast_a_page(game):
    game.rules(f'{PAGED}\nengine = "godot"')
    draw(game, "abc")
    game.build()
    (game / "art/c.png").unlink()
    game.build()
    assert game.tree() == game.clean_build().tree()


def test_a_stills_texture_follows_it(game):
    game.rules('atlas = true\nengine = "godot"\nsequence = true')
    draw(game, ["a", "ui/b", "walk1"])
    game.build()
    assert [name for name in sorted(game.tree()) if "sprites/" in name] == [
        "art.sprites/a.tres",
        "art.sprites/ui/b.tres",
    ]
    first, file = uid(game, "art.sprites/ui/b"), game / "out/art.sprites/ui/b.tres"
    file.write_text(file.read_text() + "filter_clip = true\n")
    (game / "art/ui/b.png").rename(game / "away.png")
    game.build()
    assert not (game / "out/art.sprites/ui").exists()
    (game / "away.png").rename(game / "art/c.png")
    game.build()
    game.draw("art/ui/b.png", 3)
    game.build()
    assert uid(game, "art.sprites/c") == first != uid(game, "art.sprites/ui/b")

    game.rules('atlas = "all"\nengine = "godot"\nsequence = true')
    game.build()
    assert not (game / "out/art.sprites").exists()
    text = (game / "out/all.sprites/c.tres").read_text()
    assert all(part in text for part in (first, "filter_clip = true", 'path="../all.png"'))


def test_a_deleted_texture_is_made_again_and_a_strangers_is_kept(game):
    game.rules('atlas = true\nengine = "godot"')
    draw(game, "ab")
    game.picture(1).save(game / "art/moving.gif", save_all=True, append_images=[game.picture(2)])
    game.write("out/art.sprites/mine.tres", "mine")
    game.build()
    game.build("--check")
    before = game.tree()
    (game / "out/art.sprites/a.tres").unlink()
    game.build("--check", status=1)
    game.build()
    assert game.tree() == before
    draw(game, ["mine"])
    assert "out/art.sprites/mine.tres: kept" in game.build(status=1)["said"]
    assert game.tree() == before


@pytest.mark.godot
def test_real_godot(game, godot):
    def load(*paths):
        game.build()
        godot("--import")
        return json.loads(godot("-s", "stills.gd", "--", *paths).partition("FOUND ")[2])

    game.rules('atlas = { name = "hero", max_size = 16 }')
    names = ["a", "b", "ui/é c"]
    draw(game, names)
    game.draw("art/d.png", 1)
    found = load(*(f"res://out/hero.sprites/{name}.tres" for name in names))
    assert (game / "out/hero.page2.png").exists()
    frames = json.loads(godot("-s", "inspect.gd").partition("FOUND ")[2])["animations"]
    for name in names:
        still = found[f"res://out/hero.sprites/{name}.tres"]
        assert still["pixels"] == game.picture(ord(name[-1])).tobytes().hex()
        assert frames[name]["frames"] == [still["pixels"]]

    # Godot has saved each of them. A scene finds a renamed one by its uid.
    old = found["res://out/hero.sprites/ui/é c.tres"]
    (game / "art/ui/é c.png").rename(game / "art/z.png")
    game.draw("art/a.png", 5, size=(16, 16))
    assert load(old["uid"]) == {old["uid"]: old | {"clips": True}}
