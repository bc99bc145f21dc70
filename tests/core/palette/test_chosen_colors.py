"""`colors` beside `palette`, and `keep_colors`."""

import numpy as np
import pytest

import spritewright
from spritewright.color.builtin import builtin_palette
from spritewright.options import PixelizeOptions
from spritewright.pixelizer import Pixelizer

DB32 = builtin_palette("db32").tolist()
PINS = [[255, 0, 255], [1, 2, 3]]
OUTLINES = [
    {},
    {"outline": "outer", "dither": "bayer"},
    {"outline": "inner", "outline_color": "fff"},
]


def palette_of(image, **options):
    return Pixelizer(PixelizeOptions(**options)).still(image).palette.tolist()


@pytest.fixture(scope="module")
def ball():
    y, x = np.mgrid[:64, :64]
    shaded = np.dstack([40 + 3 * x, 60 + 2 * y, 200 - 2 * x, 255 * (np.hypot(y - 32, x - 32) < 28)])
    return shaded.astype(np.uint8)


@pytest.mark.parametrize("count", [1, 2, 6])
@pytest.mark.parametrize("more", OUTLINES, ids=str)
def test_only_so_many_of_the_palette_are_used(convert, colors_of, ball, count, more):
    options = {"palette": "db32", "colors": count, **more}
    chosen = palette_of(ball, **options)
    assert len(chosen) == count
    assert chosen == [color for color in DB32 if color in chosen]
    assert colors_of(convert(ball, **options)) <= set(map(tuple, chosen))


def test_a_small_feature_comes_before_a_second_shade():
    image = np.full((20, 20, 4), (106, 190, 48, 255), np.uint8)
    image[12:, :, :3], image[4:7, 4:7, :3] = (153, 229, 80), (172, 50, 50)
    assert palette_of(image, cell=1, palette="db32", colors=2) == [[106, 190, 48], [172, 50, 50]]


def test_the_outlines_colour_is_among_them(ball):
    assert [255, 255, 255] in palette_of(ball, palette="db32", colors=3, **OUTLINES[2])


@pytest.mark.parametrize("more", OUTLINES, ids=str)
@pytest.mark.parametrize("cell", [1, 4])
@pytest.mark.parametrize(
    "options", [{}, {"colors": 2}, {"colors": 3}, {"colors": 4, "palette": "db32"}], ids=str
)
def test_kept_colours_are_in_the_palette_and_count(ball, options, cell, more):
    chosen = palette_of(ball, cell=cell, keep_colors=PINS, **options, **more)
    assert all(pin in chosen for pin in PINS)
    assert len(chosen) <= options.get("colors", 256)


def test_a_palette_gains_only_those_that_it_lacks(ball):
    assert palette_of(ball, palette="db32", keep_colors=[DB32[3], *PINS]) == DB32 + PINS


@pytest.mark.parametrize("options", [{}, {"colors": 2}, {"colors": 2, "palette": "db32"}], ids=str)
def test_a_clear_picture_has_them_too(options):
    chosen = palette_of(np.zeros((8, 8, 4), np.uint8), keep_colors=PINS, **options)
    assert sorted(chosen) == sorted(PINS)


def test_a_kept_colour_outlasts_commoner_ones(convert):
    image = np.array([[(200, 40, 40), (40, 40, 200), (240, 240, 240)]], np.uint8)
    image = image.repeat(12, 0).repeat(12, 1)
    image[0, 0] = rare = (180, 70, 50)
    assert tuple(convert(image, cell=1, colors=3)[0, 0, :3]) != rare
    assert tuple(convert(image, cell=1, colors=3, keep_colors=[rare])[0, 0, :3]) == rare


def test_snap_takes_both(colors_of):
    art = builtin_palette("db32")[np.random.default_rng(0).integers(0, 32, (16, 16))]
    options = {"palette": "db32", "colors": 4, "keep_colors": [art[0, 0]]}
    result = spritewright.snap(art.repeat(6, 0).repeat(6, 1), **options)
    used = colors_of(np.array(result.convert("RGBA")))
    assert len(used) == 4
    assert tuple(art[0, 0]) in used
