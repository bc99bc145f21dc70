import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import spritewright
from spritewright.color.builtin import builtin_palette
from spritewright.color.distances import distance
from spritewright.palette.hairlines import HAIRLINE_TOLERANCE
from spritewright.palette.points import AREA_TOLERANCE, DETAIL_TOLERANCE
from spritewright.palette.space import to_points

levels = st.integers(0, 255) | st.integers(0, 3)
rgbs = st.tuples(levels, levels, levels)


def stripes(colors, width=18):
    return np.array([colors], np.uint8).repeat(24, 0).repeat(width, 1)


def gap(first, second):
    return distance(*(to_points(image[..., :3].reshape(-1, 3)) for image in (first, second)))


@given(st.lists(rgbs, min_size=1, max_size=8), st.sampled_from(["auto", 8]))
def test_flat_colours_come_out_exactly(convert, colors, count):
    result = convert(stripes(colors), colors=count)
    middles = [(18 * index + 9) // 4 for index in range(len(colors))]
    assert result[3, middles, :3].tolist() == [list(color) for color in colors]


def test_auto_lands_edges_and_lines_on_the_sources_colours(convert, examples, colors_of):
    own = {(70, 102, 63), (108, 116, 136), (43, 45, 66), (152, 161, 179), (211, 217, 227)}
    own.add((143, 192, 94))
    result = convert(examples.cobbles)
    assert np.mean([tuple(rgb) in own for rgb in result[..., :3].reshape(-1, 3).tolist()]) > 0.97
    assert own <= colors_of(result)


def test_a_long_palette_keeps_within_its_tolerances(convert, examples):
    fitted = convert(examples.lighthouse, colors=255, simplify=0)
    moved = gap(fitted, convert(examples.lighthouse, colors="all"))
    assert np.quantile(moved, 0.8) <= AREA_TOLERANCE
    assert np.quantile(moved, 0.98) <= DETAIL_TOLERANCE
    assert moved.max() <= HAIRLINE_TOLERANCE


@pytest.mark.parametrize("cell", [1, 2, 3, 5, 8])
def test_pixel_art_keeps_its_colours(convert, cell):
    rng = np.random.default_rng(cell)
    art = rng.integers(100, 108, (250, 4), np.uint8)[rng.integers(0, 250, (20, 30))]
    art[..., 3] = 255
    assert np.array_equal(convert(art.repeat(cell, 0).repeat(cell, 1), cell=cell), art)


@pytest.mark.parametrize("count", [1, 2, 5, 16, 256])
@pytest.mark.parametrize(
    "more",
    [{}, {"outline": "outer", "dither": "bayer"}, {"outline": "inner", "outline_color": "f0f"}],
)
def test_never_more_colours_than_asked(convert, examples, colors_of, count, more):
    assert len(colors_of(convert(examples.slime, colors=count, **more))) <= count


def test_transparency_uses_up_no_colour(convert, colors_of):
    image = stripes([(255, 0, 0, 255), (0, 0, 0, 0), (0, 0, 255, 255)])
    assert colors_of(convert(image, colors=2)) == {(255, 0, 0), (0, 0, 255)}


def test_an_eye_keeps_its_colour(convert):
    rows, columns = np.indices((96, 96))
    fur = np.dstack([60 + rows + columns // 2, 40 + rows, 20 + columns // 2]).astype(np.uint8)
    fur[40:42, 50:52] = (40, 230, 90)
    assert gap(convert(fur, cell=1, colors=8)[40, 50], fur[40, 50]) < 0.02


def test_a_fixed_palette_keeps_its_order(examples):
    image = spritewright.pixelize(examples.slime, palette="pico-8", alpha="hard")
    assert image.getpalette()[:48] == builtin_palette("pico-8").ravel().tolist()


@pytest.mark.parametrize("name", ["pico-8", "gameboy", "db32"])
def test_a_palettes_own_colours_stay(convert, name):
    art = stripes(builtin_palette(name), 3)
    assert np.array_equal(convert(art, cell=1, palette=name, dither="bayer")[..., :3], art)


@pytest.mark.parametrize("green", [(107, 142, 95), (85, 107, 47), (74, 103, 65), (143, 170, 128)])
def test_a_muted_green_stays_green(convert, colors_of, green):
    assert colors_of(convert(stripes([green]), palette="pico-8")) <= {(0, 135, 81), (0, 228, 54)}


def test_greys_stay_grey(convert, colors_of):
    result = convert(stripes([(v, v, v) for v in (10, 90, 190, 250)], 16), palette="pico-8")
    assert colors_of(result) == {(0, 0, 0), (95, 87, 79), (194, 195, 199), (255, 241, 232)}


def test_neighbouring_regions_stay_apart(convert):
    dark, light = (20, 120, 70), (50, 160, 90)
    alone = [convert(stripes([color]), palette="pico-8")[0, 0] for color in (dark, light)]
    assert np.array_equal(*alone)
    together = convert(stripes([dark, light]), palette="pico-8")
    assert together[0, [0, -1], :3].tolist() == [[0, 135, 81], [0, 228, 54]]


def test_a_line_between_two_palette_colours_stays_one(convert, colors_of):
    image = np.full((40, 200, 3), 255, np.uint8)
    image[10:14] = image[30] = 119
    image[30] += np.random.default_rng(0).integers(0, 12, (200, 1), np.uint8)
    image[35:] = np.random.default_rng(1).integers(245, 256, (5, 200, 3))  # So it is no pixel art.
    result = convert(image, cell=1, palette=["646464", "909090", "ffffff"])
    assert len(colors_of(result[10:31])) == 2


def test_noise_does_not_spawn_colours(convert, colors_of):
    noisy = stripes([(200, 60, 50), (40, 90, 160)], 128).repeat(8, 0)
    noisy = noisy + np.random.default_rng(0).normal(0, 4, noisy.shape)
    assert len(colors_of(convert(noisy.round().astype(np.uint8), cell=8))) <= 4


def test_like_takes_the_palette_and_explicit_options_win(convert, examples, colors_of, tmp_path):
    Image.fromarray(stripes(builtin_palette("gameboy"), 1)).save(like := tmp_path / "like.png")
    expected = convert(examples.slime, cell=6, palette="gameboy")
    assert np.array_equal(convert(examples.slime, like=like, cell=6), expected)
    expected = convert(examples.slime, size=20, colors=5)
    assert np.array_equal(convert(examples.slime, like=like, size=20, colors=5), expected)


@pytest.mark.parametrize(("enlarged", "cells"), [(1, 48), (6, 32)])
def test_like_takes_the_cell_size_of_enlarged_art(convert, examples, tmp_path, enlarged, cells):
    art = spritewright.pixelize(examples.lighthouse, colors=16, scale=enlarged)
    art.save(like := tmp_path / "like.png")
    assert convert(examples.slime, like=like).shape[:2] == (cells, cells)
