import numpy as np
import pytest
from PIL import Image

from spritewright.errors import SpritewrightError
from spritewright.grid.exact import exact_grid
from spritewright_train.data.aliasing import aliasing_pair, cell_aliasing_pair
from spritewright_train.data.basic import BasicDataset, busy_crop, read_cells
from spritewright_train.data.multi_cell import multi_cell


@pytest.fixture
def art(studio):
    return BasicDataset([studio / "pixel"])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def colors(picture):
    return len(np.unique(picture.reshape(-1, 4), axis=0))


def test_basic_art_has_one_pixel_a_cell(art):
    assert {Image.open(path).width for path in art.art.files} == {16, 48}
    assert {read_cells(path).shape for path in art.art.files} == {(16, 16, 4)}


def test_small_art_is_padded_with_its_background(rng):
    picture = np.full((3, 3, 4), 9, np.uint8)
    picture[1, 1] = 200
    values, counts = np.unique(busy_crop(picture, 8, rng)[..., 0], return_counts=True)
    assert dict(zip(values, counts, strict=True)) == {9: 63, 200: 1}


@pytest.mark.parametrize("cell", range(2, 9))
def test_multi_cell_art_has_one_size_and_the_cells_asked_for(art, rng, cell):
    square = multi_cell(art, cell, 256, rng)
    grid = exact_grid(square)
    assert (square.shape, grid.x.step, grid.x.start) == ((256, 256, 4), cell, 0)


@pytest.mark.parametrize(("make", "side"), [(aliasing_pair, 256), (cell_aliasing_pair, 16)])
def test_aliasing_pairs_are_one_picture_crisp_and_blurred(art, rng, make, side):
    pairs = [make(art, side, rng) for _ in range(8)]
    assert {picture.shape for pair in pairs for picture in pair} == {(side, side, 4)}
    assert sum(colors(blurry) for blurry, _ in pairs) > 3 * sum(colors(crisp) for _, crisp in pairs)
    assert all(abs(blurry.mean() - crisp.mean()) < 25 for blurry, crisp in pairs)


def test_missing_art_is_named(art, rng):
    with pytest.raises(SpritewrightError, match="--pixel-art"):
        BasicDataset([])
    with pytest.raises(SpritewrightError, match="at most 8 cells"):
        aliasing_pair(art, 16, rng)
