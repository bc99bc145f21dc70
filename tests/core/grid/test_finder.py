import io

import numpy as np
import pytest
from PIL import Image, ImageFilter

from spritewright.grid.finder import find_cell_size, find_cells, find_mesh, telling_frames
from spritewright.grid.mesh import cell_colors


def as_jpeg(pixels, quality):
    file, white = io.BytesIO(), Image.new("RGBA", pixels.shape[1::-1], "white")
    white.alpha_composite(Image.fromarray(pixels))
    white.convert("RGB").save(file, "JPEG", quality=quality)
    return np.array(Image.open(file).convert("RGBA"))


def assert_recovers(picture, cells, hint=None):
    found = cell_colors(picture, find_mesh([picture], "cpu", hint))
    assert found.shape == cells.shape
    assert np.abs(found.astype(int) - cells)[cells[..., 3] > 0].max() <= 12


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("steps", [(5.3,), (8,), (13.7,), (29.5,), (64,), (9, 14), (21, 11.5)])
def test_uneven_cells_are_found_at_any_size(figure, wear, steps, seed):
    cells = figure(20, 17, seed)
    assert_recovers(wear(cells, *steps, seed=seed), cells)


def test_a_cropped_cell_counts_and_a_sliver_does_not(figure, wear):
    cells = figure()[3:-3, 3:-3]
    picture = wear(cells, 20, uneven=0)
    assert_recovers(picture[9:, :-9], cells)
    assert_recovers(picture[17:, :-17], cells[1:, :-1])


def test_a_line_that_slips_by_half_a_cell_is_kept(figure, wear):
    cells = figure()
    picture = wear(cells, 20, uneven=0)
    assert_recovers(np.delete(picture, range(206, 215), axis=1), cells)


def test_the_arts_grid_wins_over_jpegs_and_over_a_later_enlargement(figure, wear):
    picture = wear(figure(), 21.4)
    assert find_mesh([as_jpeg(picture, 40)], "cpu").size == (26, 22)
    assert find_mesh([picture.repeat(2, 0).repeat(2, 1)], "cpu").size == (26, 22)
    assert find_cell_size(picture, "cpu") == 21


@pytest.mark.parametrize("name", ["lighthouse", "slime", "cobbles"])
def test_smooth_art_has_no_grid_however_it_was_saved(examples, name):
    image = Image.fromarray(getattr(examples, name))
    blurred = np.array(image.filter(ImageFilter.GaussianBlur(5)))
    for picture in (np.array(image), as_jpeg(np.array(image), 30), as_jpeg(blurred, 40)):
        assert find_mesh([picture], "cpu") is None
    assert find_cells([np.array(image)], "cpu").size == image.size


def test_photographs_have_no_grid(shared):
    paths = sorted(shared.glob("art/*/smooth/skimage/*"))
    photographs = [Image.open(path).convert("RGB") for path in paths]
    assert photographs
    for photograph in photographs:
        indexed = photograph.quantize(256, Image.Quantize.MEDIANCUT)
        for image in (photograph, photograph.convert("L"), indexed):
            assert find_mesh([np.array(image.convert("RGBA"))], "cpu") is None


def test_a_tile_set_at_one_pixel_a_cell_is_not_reduced_to_its_tiles(figure):
    tiles = np.vstack([np.hstack([figure(16, 16, 8 * y + x) for x in range(8)]) for y in range(8)])
    assert find_mesh([tiles], "cpu").size == (128, 128)


def test_a_hint_settles_what_too_few_edges_leave_open(wear):
    cells = np.full((6, 8, 4), 255, np.uint8)
    cells[2:4, 2:6, :3] = 30
    picture = wear(cells, 12, uneven=0)
    assert find_mesh([picture], "cpu") is None
    assert_recovers(picture, cells, hint=12)


def test_a_rough_hint_is_refined(figure, wear):
    assert_recovers(wear(figure(), 13.7), figure(), hint=12)


def test_a_few_frames_tell_for_a_long_animation(figure):
    frames = [np.zeros((22, 26, 4), np.uint8) for _ in range(500)]
    frames[37] = figure()
    telling = telling_frames(frames)
    assert telling[0] is frames[37]
    assert 4 < len(telling) <= 9
