import json
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

ODD = 'it\'s "a" <&> \\ é)'


def ids(game):
    """As a game reads them from the JSON."""
    layout = json.loads((game / "out/art.json").read_text())
    return {name: layout["meta"]["tileset"]["ids"][name] for name in layout["frames"]}


def start(game, names="bdf", more=""):
    game.rules(f"tileset = true\n{more}")
    for seed, name in enumerate(names):
        game.draw(f"art/{name}.png", seed)
    game.build()


def test_a_tile_keeps_its_id_while_others_come_and_go(game):
    start(game)
    assert ids(game) == {"b": 0, "d": 1, "f": 2}
    (game / "art/b.png").rename(game / "away.png")
    game.draw("art/a.png", 7)
    game.draw("art/d.png", 8)
    (game / "art/f.png").rename(game / "art/c.png")
    game.build()
    assert ids(game) == {"d": 1, "c": 2, "a": 3}
    assert not game.pixels("out/art.png")[:, :12].any()
    clone = game.clone()
    (clone / "away.png").rename(clone / "art/z.png")
    clone.build()
    assert ids(clone) == {"z": 0, "d": 1, "c": 2, "a": 3}
    assert clone.build("--check") == {"fresh": ["out/art.png"]}


@pytest.mark.parametrize("kept", ["art.json", "art.tsx", "art.tres"])
def test_any_one_file_remembers_the_ids(game, kept):
    start(game, more='engine = "godot"')
    game.draw("art/a.png", 7)
    game.build()
    before = game.tree()
    for name in before.keys() - {kept}:
        (game / "out" / name).unlink()
    game.build()
    assert ids(game)["a"] == 3
    assert game.pixels("out/art.png").shape == (10, 96, 4)
    assert game.tree().keys() == before.keys()


def test_a_renamed_tile_set_takes_its_ids_and_settings_along(game):
    start(game)
    game.draw("art/a.png", 7)
    game.build()
    tsx = (game / "out/art.tsx").read_text()
    game.write("out/art.tsx", tsx.replace("</tileset>", '<tile id="3" type="lava"/></tileset>'))
    game.rules('tileset = "floor"')
    game.build()
    assert sorted(game.tree()) == ["floor.json", "floor.png", "floor.tsx"]
    root = ElementTree.parse(game / "out/floor.tsx").getroot()
    assert root.find("image").get("source") == "floor.png"
    assert root.find("tile").get("type") == "lava"
    assert np.array_equal(game.pixels("out/floor.png")[:, 36:48], game.picture(7))


@pytest.mark.parametrize("name", ["art.tsx", "art.tres"])
@pytest.mark.parametrize("text", ["", "mine", "<tileset><image/></tileset>", "[resource]\n"])
def test_a_tile_set_that_is_not_ours_is_kept(game, name, text):
    game.rules('tileset = true\nengine = "godot"')
    game.draw("art/a.png")
    game.write(f"out/{name}", text)
    assert f"out/{name}: kept" in game.build(status=1)["said"]
    assert game.tree() == {name: text.encode()}


def test_a_tile_of_another_size_is_named(game):
    start(game)
    before = game.tree()
    game.draw("art/a.png", size=(12, 20))
    assert "the tile a is 12x20, but others are 12x10" in game.build(status=1)["said"]
    assert game.tree() == before


def test_mistakes_in_the_rules_are_named(game):
    game.draw("art/a.png")
    game.draw("art/b.png")
    game.rules("tileset = true\natlas = true")
    assert "atlas and tileset contradict" in game.run("build", status=2).output
    game.rules("tileset = { trim = true }")
    assert "set's keys are name, padding, extrude" in game.run("build", status=2).output
    game.rules('tileset = true\n[[rule.override]]\nmatch = "b.png"\natlas = true')
    assert "would both become out/art.png" in game.build(status=1)["said"]


@pytest.mark.tiled
@pytest.mark.parametrize("spacing", ["true", "{ padding = 1, extrude = 2 }"])
def test_real_tiled(game, tiled, spacing):
    def shows(*seeds):
        tiled("tmxrasterizer", "--no-smoothing", game / "map.tmx", game / "map.png")
        return np.array_equal(game.pixels("map.png"), np.hstack([*map(game.picture, seeds)]))

    game.rules(f"tileset = {spacing}")
    for seed, name in enumerate([*"bcdefghi", ODD, "z"]):
        game.draw(f"art/{name}.png", seed)
    game.build()
    game.write(
        "map.tmx",
        '<map version="1.8" orientation="orthogonal" width="3" height="1" tilewidth="12" '
        'tileheight="10"><tileset firstgid="1" source="out/art.tsx"/><layer width="3" height="1">'
        '<data encoding="csv">10,2,9</data></layer></map>',
    )
    assert shows(9, 1, 8)

    mine = (
        '<tile id="1"><objectgroup><object id="1" x="2" y="3" width="4" height="5"/></objectgroup>'
        '</tile><wangsets><wangset name="soil" type="corner" tile="-1"><wangcolor name="mud" '
        'color="#ff0000" tile="-1" probability="1"/><wangtile tileid="1" wangid="0,1,0,1,0,1,0,1"/>'
        "</wangset></wangsets></tileset>"
    )
    tsx = game / "out/art.tsx"
    game.write("out/art.tsx", tsx.read_text().replace("</tileset>", mine))
    tiled("tiled", "--export-tileset", "tsx", tsx, tsx)
    assert "tiledversion" in tsx.read_text()
    (game / "art/b.png").unlink()
    game.draw("art/c.png", 20)
    for seed in range(30, 40):
        game.draw(f"art/a{seed}.png", seed)
    game.build()
    assert shows(9, 20, 8)
    tiled("tiled", "--export-tileset", "json", tsx, game / "read.json")
    read = json.loads((game / "read.json").read_text())
    assert (read["columns"], read["tilecount"]) == (8, 24)
    assert [(tile["id"], tile["objectgroup"]["objects"][0]["y"]) for tile in read["tiles"]] == [
        (1, 3)
    ]
    assert read["wangsets"][0]["wangtiles"][0]["tileid"] == 1


@pytest.mark.godot
def test_real_godot(game, godot):
    def inspect(*words):
        game.build()
        godot("--import")
        return json.loads(godot("-s", "tiles.gd", "--", *words).partition("FOUND ")[2])

    def pixels(seed):
        return game.picture(seed).tobytes().hex()

    start(game, ["a", "b", ODD])
    first = inspect("edit")
    assert (first["size"], first["count"]) == ([12, 10], 3)
    assert [first["tiles"][name]["pixels"] for name in ("a", "b", ODD)] == [*map(pixels, range(3))]
    edited = first["tiles"]["b"]
    assert edited["shape"]
    assert edited["terrain"].startswith("grass")

    # Godot has saved the file. Its tile goes away, and comes back repainted on a larger picture.
    for name in "ab":
        (game / f"art/{name}.png").unlink()
    game.build()
    game.rules("tileset = { padding = 2, extrude = 1 }")
    game.draw("art/b.png", 9)
    for seed in range(10, 20):
        game.draw(f"art/a{seed}.png", seed)
    found = inspect()
    assert found["tiles"]["b"] == edited | {"pixels": pixels(9)}
    assert found["tiles"][ODD] == first["tiles"][ODD]
    assert (found["tiles"]["a19"]["place"], found["tiles"]["a19"]["pixels"]) == ([4, 1], pixels(19))
    assert found["count"] == 12


@pytest.mark.parametrize("scale", [1, 2, '"source"'])
def test_a_sheet_is_cut_into_tiles_and_keeps_its_shape(game, scale):
    game.rules(f'tileset = true\nsheet = "3x2"\nsheet_margin = 1\nsheet_gap = 2\nscale = {scale}')
    rows = [[np.asarray(game.picture(3 * y + x)) for x in range(3)] for y in range(2)]
    spaced = np.vstack([np.hstack([np.pad(t, ((1,), (1,), (0,))) for t in row]) for row in rows])
    (game / "art").mkdir()
    Image.fromarray(spaced).save(game / "art/land.png")
    game.build()
    assert ids(game) == {f"land/{number}": number for number in range(6)}
    step = 2 if scale == 2 else 1
    assert np.array_equal(
        game.pixels("out/art.png")[::step, ::step], np.vstack([*map(np.hstack, rows)])
    )


def test_an_editor_that_saves_an_old_copy_changes_no_id(game):
    start(game, more='engine = "godot"')
    old = game.tree()
    (game / "art/b.png").rename(game / "art/z.png")
    game.build()
    for name in ("art.tres", "art.tsx"):
        game.write(f"out/{name}", old[name])
    game.draw("art/a.png", 7)
    game.build()
    assert ids(game) == {"z": 0, "d": 1, "f": 2, "a": 3}
