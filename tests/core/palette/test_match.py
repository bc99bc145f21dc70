"""Mapping to a given palette keeps what a picture shows."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spritewright.color.builtin import builtin_palette
from spritewright.color.codes import luma, to_codes
from spritewright.options.kinds import PALETTE_NAMES


@pytest.fixture(scope="module")
def matched(convert):
    """The palette's colour, in hex, for each of some stripes that lie side by side."""

    def match(colors, palette):
        stripes = np.array([colors], np.uint8).repeat(8, 0).repeat(8, 1)
        result = convert(stripes, cell=1, palette=palette)
        return [color.tobytes().hex() for color in result[0, ::8, :3]]

    return match


@pytest.mark.parametrize("more", [{}, {"colors": 3}], ids=str)
@pytest.mark.parametrize("wall", [(170, 188, 190), (150, 120, 90), (110, 110, 115)], ids=str)
def test_faint_stones_show_in_their_wall(convert, wall, more):
    tile = np.full((64, 64, 3), wall, np.uint8)
    tile[8:24, 8:24] += 14
    tile[36:52, 32:56] -= 14
    result = convert(tile, palette="db32", **more)
    dark, middle, light = luma(to_codes(result[[11, 0, 4], [11, 0, 4], :3]))
    assert dark < middle < light


@pytest.mark.parametrize("tint", [(0, 0, 0), (-4, 2, 4), (-3, 0, 8)], ids=str)
def test_steel_goes_to_the_palettes_greys(matched, tint):
    steel = np.add.outer([55, 80, 110, 150, 195], tint)
    found = matched(steel, "endesga-32")
    assert set(found) <= {"181425", "262b44", "3a4466", "5a6988", "8b9bb4", "c0cbdc"}
    assert len(set(found)) >= 4


@pytest.mark.parametrize("teal", [(139, 207, 186), (120, 190, 190), (95, 170, 165)], ids=str)
def test_muted_teal_does_not_turn_neon(matched, teal):
    assert matched([teal], "endesga-32") != ["2ce8f5"]


@pytest.mark.parametrize("skin", [(236, 173, 128), (210, 160, 120), (198, 140, 100)], ids=str)
def test_tan_skin_is_not_orange(matched, skin):
    assert matched([skin], "pico-8")[0] in {"ffccaa", "ab5236"}


def test_a_vivid_colour_stays_vivid(matched):
    assert matched([(250, 150, 20)], "pico-8") == ["ffa300"]
    assert matched([(40, 220, 235)], "endesga-32") == ["2ce8f5"]


@pytest.mark.parametrize("name", PALETTE_NAMES)
@pytest.mark.parametrize("light", [(240, 190, 150), (150, 220, 120), (140, 180, 250)], ids=str)
def test_shading_is_never_turned_over(matched, name, light):
    found = matched(np.multiply.outer([0.35, 0.55, 0.75, 1], light), name)
    lightness = luma(to_codes(np.array([list(bytes.fromhex(color)) for color in found])))
    assert (np.diff(lightness.astype(int)) >= 0).all()
    assert len(set(found)) >= 3


@given(st.integers(0, 2**32), st.integers(1, 40), st.booleans())
def test_pixel_art_in_the_palettes_colours_stays_exact(convert, seed, count, is_limited):
    rng = np.random.default_rng(seed)
    palette = rng.integers(100, 100 + rng.choice([4, 150]), (60, 3), np.uint8)
    art = palette[rng.integers(0, count, (9, 9))].repeat(2, 0).repeat(2, 1)
    art[0, 0] = palette[count]
    more = {"colors": count + 1} if is_limited else {}
    assert np.array_equal(convert(art, cell=1, palette=palette, **more)[..., :3], art)


def test_a_single_cell_and_a_single_colour_will_do(convert):
    result = convert(np.full((1, 1, 3), 90, np.uint8), cell=1, palette=builtin_palette("db16")[:1])
    assert result[0, 0, :3].tolist() == builtin_palette("db16")[0].tolist()
