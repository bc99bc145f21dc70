"""What the shipped pixelizer draws."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from scipy import ndimage

from spritewright.grid.averages import resample
from spritewright.grid.axes import Axis, Grid
from spritewright.grid.network import run_on_frames, run_on_grid
from spritewright.grid.samples import SAMPLES
from spritewright.models.runtime import load_model

INK, PAPER = (30, 20, 50, 255), (240, 220, 170, 255)


@pytest.fixture(scope="module")
def model():
    return load_model("pixelize", None, "cpu")


def drawn_smoothly(side, paint, paper=PAPER):
    """`paint` draws at four times the size."""
    large = Image.new("RGBA", (4 * side, 4 * side), paper)
    paint(ImageDraw.Draw(large))
    return np.array(large.reduce(4))


@given(st.tuples(*[st.integers(0, 255)] * 3, st.sampled_from([40, 128, 255])), st.floats(1.5, 20))
def test_the_network_itself_keeps_flat_colour_exact(model, color, cell):
    assert (model.run(np.full((1, 2, 3, SAMPLES, 4), color, np.uint8), cell) == color).all()


def test_a_calm_cell_takes_its_mean_and_a_faint_edge_is_still_drawn(model):
    grain = np.random.default_rng(0).integers(-3, 4, (32, 32, 4)) * [1, 1, 1, 0]
    picture, grid = (grain + PAPER).astype(np.uint8), Grid(Axis(8, 4), Axis(8, 4))
    assert np.allclose(run_on_grid(picture, grid, model), resample(picture, grid, 1), 0, atol=1)
    picture[:], picture[:, 14:, :3] = PAPER, np.subtract(PAPER[:3], 20)
    straddling = run_on_grid(picture, grid, model)[:, 3, 0].astype(int)
    assert (np.abs(straddling - (PAPER[0] - 10)) > 5).all()


@pytest.mark.parametrize("paper", [PAPER, (9, 9, 9, 40), (9, 9, 9, 0)])
def test_plain_tiles_and_unchanged_ones_skip_the_network(model, examples, monkeypatch, paper):
    picture, grid = np.full((192, 768, 4), paper, np.uint8), Grid(Axis(192, 4), Axis(48, 4))
    picture[:, :128] = picture[:, -128:] = examples.slime[:, 32:160]
    runs, recent, run = [], {}, model.run
    monkeypatch.setattr(model, "run", lambda *given: runs.append(given) or run(*given))
    for expected_runs in (2, 1):
        runs.clear()
        picture[90:100, 60:70] += 90  # in place, as a caller that reuses its buffer would
        tiled = run_on_frames(picture[None], grid, model, tile=48, recent=recent)[0]
        assert len(runs) == expected_runs
        assert (tiled == run_on_grid(picture, grid, model, tile=1000)).all()


@pytest.mark.parametrize("color", [(0, 0, 0), (1, 2, 3), (9, 0, 14), (255, 255, 255), (200, 80, 7)])
def test_a_flat_area_beside_a_drawing_comes_out_exactly(convert, examples, color):
    picture = examples.lighthouse.copy()
    picture[:, :130, :3] = color
    assert (convert(picture)[:, :32, :3] == color).all()


@pytest.mark.parametrize("cell", [3, 4, 6.5])
def test_tiles_do_not_show(model, examples, cell):
    grid = Grid(Axis(int(384 / cell), cell), Axis(int(256 / cell), cell))
    whole, tiled = (run_on_grid(examples.lighthouse, grid, model, tile=tile) for tile in (1000, 20))
    assert (whole == tiled).all(axis=-1).mean() >= 0.999


@pytest.mark.parametrize("paper", [PAPER, (0, 0, 0, 0)])
@pytest.mark.parametrize(("cell", "width"), [(3, 0.6), (4, 0.4), (8, 0.3), (16, 0.15), (8, 0.9)])
def test_rings_come_out_closed_one_cell_thick_and_in_their_colour(convert, cell, width, paper):
    good = 0
    for x, y, across, down in np.random.default_rng(1).uniform(
        (2, 2, 12, 12), (4, 4, 18, 18), (10, 4)
    ):
        box = (4 * cell * np.array([x, y, x + across, y + down])).tolist()
        stroke = round(4 * cell * width)
        ring = drawn_smoothly(24 * cell, lambda pen: pen.ellipse(box, None, INK, stroke), paper)  # noqa: B023
        inked = np.abs(convert(ring, cell=cell).astype(int) - INK).max(axis=-1) < 25
        thin = inked.sum() <= 1.1 * 2 * np.hypot(across, down) + 1
        good += thin and ndimage.label(~inked)[1] == 2
    assert good >= 8


@pytest.mark.parametrize("cells", [47, 48])
@pytest.mark.parametrize("axis", [0, 1])
def test_a_symmetric_picture_gives_a_symmetric_result(convert, examples, cells, axis):
    half = examples.slime[:, : 2 * cells]
    picture = np.hstack([half, half[:, ::-1]]).swapaxes(1, axis)
    result = convert(picture)
    assert (result == np.flip(result, axis)).all()


def test_a_small_difference_between_the_halves_is_kept(convert, examples):
    picture = np.hstack([examples.lighthouse, examples.lighthouse[:, ::-1]])
    picture[40:44, 700:704] = (255, 0, 255, 255)
    result = convert(picture, colors="all")
    assert np.abs(result[10, 175].astype(int) - (255, 0, 255, 255)).max() < 25


def test_a_line_takes_its_ink_and_not_the_pale_colour_of_its_level_stretch(convert):
    ring = drawn_smoothly(96, lambda pen: pen.ellipse((45, 57, 301, 333), None, INK, 6))
    cells = convert(ring)
    line = cells[cells[..., 0] < 130]
    assert (line == INK).all(axis=-1).mean() > 0.9


@pytest.mark.parametrize("cell", [4, 8])
def test_cropped_pixel_art_comes_back_exactly(convert, cell):
    art = np.random.default_rng(0).integers(0, 4, (14, 17, 4), np.uint8) * 80
    art[..., 3] = 255
    cropped = art.repeat(cell, 0).repeat(cell, 1)[3:-1, 1:-2]
    assert np.array_equal(convert(cropped, cell=cell), art)
    assert np.array_equal(convert(cropped, cell=cell, scale="source"), cropped)
