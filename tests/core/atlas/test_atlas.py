import json
from functools import partial
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spritewright import SpritewrightError
from spritewright.atlas import Clip, aseprite_json, grid, pack, sprite_frames
from spritewright.atlas.pages import paginate


def frame(seed, width=8, height=6):
    """Noise in a random box, which may be empty, on transparency."""
    rng = np.random.default_rng(seed)
    pixels = np.zeros((height, width, 4), np.uint8)
    box = pixels[rng.integers(height) : rng.integers(height + 1) + 2, rng.integers(width) :]
    box[:] = rng.integers(1, 256, box.shape)
    return pixels


def cut_out(sheet, entry):
    """A frame as an engine rebuilds it from the JSON."""
    region, kept, size = entry["frame"], entry["spriteSourceSize"], entry["sourceSize"]
    pixels = np.zeros((size["h"], size["w"], 4), np.uint8)
    part = sheet[region["y"] :, region["x"] :][: region["h"], : region["w"]]
    pixels[kept["y"] :, kept["x"] :][: kept["h"], : kept["w"]] = part
    return pixels


sizes = st.lists(st.tuples(st.integers(1, 20), st.integers(1, 20)), min_size=1, max_size=20)


@given(sizes, st.booleans(), st.integers(0, 3), st.integers(0, 2))
def test_every_frame_comes_back_and_keeps_its_distance(sizes, trim, padding, extrude):
    frames = [frame(seed, *size) for seed, size in enumerate(sizes)]
    atlas = pack([Clip(f"s{n}", [one]) for n, one in enumerate(frames)], trim, padding, extrude)
    sheet, entries = atlas.paint(frames), json.loads(aseprite_json(atlas, "a.png"))["frames"]
    for number, pixels in enumerate(frames):
        assert np.array_equal(cut_out(sheet, entries[f"s{number}"]), pixels)
    for a, b in combinations({slot.region for slot in atlas.slots}, 2):
        gap = max(a.x - b.x - b.w, b.x - a.x - a.w, a.y - b.y - b.h, b.y - a.y - a.h)
        assert gap >= padding + 2 * extrude


def test_edges_are_extruded_and_equal_frames_are_stored_once():
    pixels = np.arange(1, 17, dtype=np.uint8).reshape(2, 2, 4)
    atlas = pack([Clip("a", [pixels, pixels], [1, 1])], extrude=1)
    assert np.array_equal(atlas.paint([pixels] * 2), pixels.repeat(2, 0).repeat(2, 1))


def test_many_frames_pack_densely():
    sides = np.random.default_rng(0).integers(8, 64, (500, 2))
    frames = [np.full((h, w, 4), 1 + n % 255, np.uint8) for n, (w, h) in enumerate(sides)]
    width, height = pack([Clip("all", frames, [1] * 500)], padding=0).size
    assert sides.prod(1).sum() / (width * height) > 0.9
    assert 0.6 < width / height < 1.6


def test_a_grid_has_a_row_for_each_clip_whatever_the_pixels():
    def layout(seed):
        walk = Clip("walk", [frame(seed + n) for n in range(3)], [0.1] * 3)
        return grid([Clip("idle", [frame(seed)], [1]), walk])

    assert layout(0) == layout(9)
    assert layout(0).size == (24, 12)
    assert [slot.region[:2] for slot in layout(0).slots] == [(0, 0), (0, 6), (8, 6), (16, 6)]


def test_a_long_clip_wraps_and_an_impossible_sheet_is_refused():
    assert grid([Clip("a", [frame(0, 512, 512)] * 36, [1] * 36)]).size == (3072, 3072)
    with pytest.raises(SpritewrightError, match="past the limit"):
        pack([Clip("a", [np.ones((1, 20000, 4), np.uint8)])])


def test_tags_times_and_pivot_reach_both_engines():
    jump = Clip('ju"mp', [frame(1), frame(2)], [0.1, 0.25], loop=False)
    atlas = grid([Clip("coin", [frame(0)]), jump], pivot=(4, 6))
    data, resource = json.loads(aseprite_json(atlas, "a.png")), sprite_frames(atlas, "a.png")
    assert list(data["frames"]) == ["0", "1", "coin"]
    assert data["animations"] == {'ju"mp': ["0", "1"]}
    assert data["meta"]["frameTags"] == [
        {"name": 'ju"mp', "from": 0, "to": 1, "direction": "forward", "repeat": "1"}
    ]
    assert data["frames"]["1"]["duration"] == 250
    assert data["frames"]["1"]["anchor"] == {"x": 0.5, "y": 1}
    for part in ('&"ju\\"mp"', '"duration": 2.5', '"speed": 10.0', "offset = Vector2(0, -3)"):
        assert part in resource


@pytest.mark.parametrize("describe", [aseprite_json, sprite_frames])
def test_a_name_that_is_not_text_is_refused(describe):
    with pytest.raises(SpritewrightError, match="not UTF-8"):
        describe(pack([Clip("caf\udce9", [frame(0)])]), "a.png")


def test_clashing_names_are_refused():
    with pytest.raises(SpritewrightError, match="called a"):
        pack([Clip("a", [frame(0)])] * 2)
    with pytest.raises(SpritewrightError, match="still 0"):
        aseprite_json(pack([Clip("0", [frame(0)]), Clip("a", [frame(1)], [1])]), "a.png")


@given(sizes, st.integers(20, 60), st.lists(st.integers(0, 4), max_size=20))
def test_every_clip_is_on_one_page_that_is_small_enough(sizes, max_size, homes):
    clips = [Clip(f"s{n}", [frame(n, *size)]) for n, size in enumerate(sizes)]
    packing = partial(pack, trim=False, max_size=max_size)
    pages = paginate(clips, packing, {f"s{n}": page for n, page in enumerate(homes)})
    placed = [(tag.name, number) for number, page in enumerate(pages) for tag in page.tags]
    assert sorted(name for name, _ in placed) == sorted(clip.name for clip in clips)
    assert max(max(page.size) for page in pages) <= max_size
    assert paginate(clips, packing, dict(placed)) == pages
