import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spritewright import OptionError
from spritewright.grid.layout import lay_out
from spritewright.options import PixelizeOptions

sides = st.integers(1, 40)


def speckle(width, height):
    return np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)


@given(sides, sides, st.sampled_from(["1", "1.4", "2", "2.5", "4", "7", "64"]))
def test_cells_cover_the_picture_and_opaque_stays_opaque(convert, width, height, cell):
    result = convert(speckle(width, height), cell=cell)
    assert result.shape[:2] == tuple(math.ceil(n / Fraction(cell)) for n in (height, width))
    assert result[..., 3].min() == 255


@given(sides, sides, sides, sides, st.sampled_from(["none", "outer"]))
def test_size_is_exact_and_the_picture_centred(convert, width, height, across, down, outline):
    size = (across + 2, down + 2)
    result = convert(speckle(width, height), size=size, outline=outline)
    assert result.shape[1::-1] == size
    rows, columns = np.nonzero(result[..., 3])
    gaps = [(p.min(), n - 1 - p.max()) for p, n in zip((columns, rows), size, strict=True)]
    assert all(abs(before - after) <= 1 for before, after in gaps)
    assert (0, 0) in gaps


def test_size_keeps_the_proportions(convert):
    assert (convert(speckle(80, 40), size=(20, 20))[..., 3] > 0).sum() == 20 * 10
    assert convert(speckle(80, 40), size=20).shape[:2] == (10, 20)
    assert convert(speckle(1000, 333), size=64).shape[:2] == (21, 64)
    assert convert(speckle(1000, 333), size=64)[..., 3].all()


def test_scale_repeats_each_cell(convert, examples):
    cells = convert(examples.slime)
    assert np.array_equal(convert(examples.slime, scale=3), cells.repeat(3, 0).repeat(3, 1))


def test_source_scale_follows_the_origin(convert):
    image = speckle(30, 21)
    cells = convert(image, origin=(1, -2))
    expected = cells.repeat(4, 0).repeat(4, 1)[2:23, 3:33]
    assert np.array_equal(convert(image, origin=(1, -2), scale="source"), expected)


@pytest.mark.parametrize(
    "options", [{"cell": 2.7}, {"size": (9, 30)}, {"sheet": (3, 2)}, {"wrap": "both"}]
)
def test_source_scale_gives_the_inputs_size(convert, options):
    result = convert(speckle(50, 31), scale="source", **options)
    assert result.shape[:2] == (31, 50)
    assert result[..., 3].all()


@pytest.mark.parametrize("grid", [{"cell": 4}, {"cell": 6.4}, {"size": 37}, {"size": (50, 40)}])
@pytest.mark.parametrize("more", [{}, {"palette": "db16", "outline": "outer"}, {"colors": 7}])
def test_later_stages_keep_a_symmetric_picture_symmetric(convert, examples, grid, more):
    half = examples.slime[:, :96]
    result = convert(np.hstack([half, half[:, ::-1]]), **grid, **more)
    assert np.array_equal(result, result[:, ::-1])


def test_frames_of_a_sheet_do_not_bleed(convert, examples):
    slime, stones = examples.slime[50:140, 50:140], examples.cobbles[:90, :90].copy()
    stones[:8, :8] = 0  # A wholly opaque picture would get no outline.
    options = {"colors": "all", "outline": "outer"}
    alone = [convert(frame, sheet=(1, 1), **options) for frame in (slime, stones)]
    assert alone[0].shape[:2] == (24, 24)
    sheet = convert(np.hstack([slime, stones]), sheet=(2, 1), **options)
    assert np.array_equal(sheet, np.hstack(alone))


@pytest.mark.parametrize("options", [{}, {"colors": 4}, {"palette": "pico-8"}])
def test_rolling_a_wrapped_tile_rolls_the_result(convert, examples, options):
    plain = convert(examples.cobbles, wrap="both", **options)
    rolled = convert(np.roll(examples.cobbles, (20, 44), (0, 1)), wrap="both", **options)
    assert (rolled == np.roll(plain, (5, 11), (0, 1))).all(axis=-1).mean() >= 0.995


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"sheet": (64, 64)}, "does not fit in 40x20"),
        ({"size": 2, "outline": "outer"}, "size of 3 or more"),
        ({"size": (8, 8), "wrap": "both"}, "gap in a seamless tile"),
        ({"size": 16384, "scale": 100}, "past the limit"),
        ({"size": 1024, "scale": 100}, "102400x51200 pixels, past the limit"),
        ({"size": 16384}, "16384x8192 cells, past the limit"),
        ({"size": (512, 512), "sheet": (10, 10)}, "5120x5120 cells, past the limit"),
    ],
)
def test_an_impossible_grid_is_refused(convert, options, words):
    with pytest.raises(OptionError, match=words):
        convert(speckle(40, 20), **options)


def test_a_frames_size_given_as_a_sheet_is_refused(convert):
    with pytest.raises(OptionError, match="past the limit of 16,384 frames"):
        convert(speckle(1024, 1024), sheet=(1024, 1024))


def test_the_limits_leave_room_for_a_large_tile_set_and_a_large_source():
    assert len(lay_out(2048, 2048, PixelizeOptions(sheet=(128, 128))).frames) == 16384
    assert lay_out(64, 64, PixelizeOptions(size=4096)).size == (4096, 4096)
    assert lay_out(16384, 16384, PixelizeOptions(size=8192)).size == (8192, 8192)
