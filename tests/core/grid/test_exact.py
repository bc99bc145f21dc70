import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from spritewright.grid.exact import exact_grid, to_cells
from spritewright.grid.mesh import Mesh, spread_cells


def speckles(width, height, seed=0):
    cells = np.random.default_rng(seed).integers(0, 256, (height, width, 4), np.uint8)
    cells[..., 3] = 255
    return cells


@given(st.integers(1, 40), st.integers(8, 20), st.integers(8, 20), st.data())
def test_enlarged_art_comes_back_exactly_wherever_it_was_cropped(step, width, height, data):
    cells = speckles(width, height)
    top, left, bottom, right = (data.draw(st.integers(0, step - 1)) for _ in range(4))
    art = cells.repeat(step, 0).repeat(step, 1)
    art = art[top : len(art) - bottom, left : art.shape[1] - right]
    grid = exact_grid(art)
    assert grid.x.step == grid.y.step == step
    assert np.array_equal(to_cells(art, grid), cells)
    mesh = Mesh.of(grid, is_exact=True)
    assert np.array_equal(spread_cells(cells, mesh, art.shape[1], art.shape[0]), art)


@pytest.mark.parametrize("size", [(60, 50), (80, 67), (500, 417)])
def test_an_enlargement_need_not_be_whole(size):
    cells = speckles(24, 20)
    art = np.array(Image.fromarray(cells).resize(size, Image.Resampling.NEAREST))
    assert np.array_equal(to_cells(art, exact_grid(art)), cells)


def test_hidden_colour_does_not_hide_the_cells():
    art = speckles(10, 10).repeat(3, 0).repeat(3, 1)
    art[:6] = speckles(30, 6, seed=1) * np.uint8([1, 1, 1, 0])
    assert exact_grid(art).x.step == 3


@pytest.mark.parametrize("inset", [0, 2, 4])
def test_a_plain_shape_is_not_taken_for_enlarged_art(inset):
    art = np.zeros((16, 16, 4), np.uint8)
    art[inset : 16 - inset, inset : 16 - inset] = 200
    assert exact_grid(art).x.step == 1
