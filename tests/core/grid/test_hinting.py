"""A grid that is fitted to its picture, and carried through an animation."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from spritewright.grid.averages import resample
from spritewright.grid.axes import Axis, Grid
from spritewright.grid.following import FirstFrame
from spritewright.grid.hinting import fit_grid


def even(picture, columns, rows):
    return Grid(Axis(columns, picture.shape[1] / columns), Axis(rows, picture.shape[0] / rows))


def blots(seed, size=(120, 96), paper=(0, 0, 0, 0)):
    rng, picture = np.random.default_rng(seed), Image.new("RGBA", size, paper)
    for x, y, width, height in rng.integers((-5, -5, 3, 3), (*size, 40, 40), (12, 4)).tolist():
        color = (*rng.integers(256, size=3).tolist(), 255)
        ImageDraw.Draw(picture).ellipse((x, y, x + width, y + height), color)
    return np.array(picture)


def assert_covers(axis, length):
    borders = axis.borders()
    assert len(borders) == axis.cells + 1
    assert borders[0] <= 0 and borders[-1] >= length - 1e-6
    assert np.diff(borders).min() >= 0.39 * axis.step


@settings(max_examples=40)
@given(st.integers(0, 999), st.integers(6, 50), st.integers(6, 40), st.booleans(), st.booleans())
def test_no_fit_crops_the_picture_or_loses_a_cell(seed, columns, rows, opaque, mirrored):
    picture = blots(seed, paper=(200, 200, 200, 255 * opaque))
    if mirrored:
        half = 15 + seed % 46
        picture[:, half : 2 * half] = picture[:, :half][:, ::-1]
    grid = fit_grid(picture, even(picture, columns, rows))
    assert max(map(abs, grid.x.nudges + grid.y.nudges)) <= 1.25
    moved = np.roll(picture, (seed % 9 - 4, seed % 7 - 3), (0, 1))
    for each in (grid, FirstFrame(picture, grid).follow(moved)[0]):
        assert_covers(each.x, 120)
        assert_covers(each.y, 96)


@pytest.mark.parametrize("offset", range(6))
def test_stems_fill_their_cells(offset):
    picture = np.full((96, 96, 4), 255, np.uint8)
    for left in (14, 26, 45, 69):
        picture[20 + left // 4 : 70, left + offset : left + offset + 6, :3] = 0
    row = resample(picture, fit_grid(picture, even(picture, 16, 16)), 1)[8, :, 0]
    assert (row < 20).sum() == 4
    assert (row > 200).sum() == 12


@pytest.mark.parametrize("centre", [44, 47, 50, 61])
def test_a_symmetric_figure_gets_symmetric_cells_wherever_it_stands(centre):
    half, picture = blots(3, (30, 96)), np.zeros((96, 120, 4), np.uint8)
    picture[:, centre - 30 : centre + 30] = np.hstack([half, half[:, ::-1]])
    axis = fit_grid(picture, even(picture, 20, 16)).x
    near = axis.borders()[np.abs(np.arange(21) - axis.mirror) <= 5]
    assert np.abs(near + near[::-1] - 2 * centre).max() < 0.3


def test_tiles_that_join_agree_where_their_edges_meet():
    rows = []
    for seed in range(4):
        tile = np.zeros((96, 96, 4), np.uint8)
        tile[27:], tile[44:] = (90, 190, 40, 255), (150, 100, 60, 255)
        tile[10:86, 16:80] = np.maximum(tile[10:86, 16:80], blots(seed, (64, 76)))
        rows.append(resample(tile, fit_grid(tile, even(tile, 16, 16)), 1)[:, [0, -1]])
    assert all((row == rows[0]).all() for row in rows)


def test_a_still_backdrop_keeps_the_grid_while_a_figure_crosses_it():
    backdrop = blots(5, paper=(200, 200, 200, 255))
    backdrop[::7, :, :3] //= 2
    backdrop[:, ::9, :3] //= 2
    frames = [backdrop.copy() for _ in range(4)]
    for step, frame in enumerate(frames):
        frame[30 + step : 44 + step, 20 + 5 * step : 34 + 5 * step] = 255, 0, 0, 255
    first = FirstFrame(frames[0], fit_grid(frames[0], even(backdrop, 30, 24)))
    assert all(first.follow(frame) == (first.grid, True) for frame in frames)
