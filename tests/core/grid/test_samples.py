import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spritewright.grid import taps as taps_module
from spritewright.grid.averages import resample
from spritewright.grid.axes import Axis, Grid
from spritewright.grid.samples import read_cells, sample_cells

sides = st.integers(1, 14)
steps = st.sampled_from([1.25, 1.5, 2, 2.75, 3, 4, 6, 9.5])


def covering(image, step):
    return Grid(*(Axis(int(np.ceil(side / step)), step) for side in image.shape[1::-1]))


def noise(height, width, seed=0):
    return np.random.default_rng(seed).integers(0, 256, (height, width, 4), np.uint8)


@pytest.mark.parametrize("least_alpha", [1, 255])
@given(sides, sides, steps)
def test_resampling_is_the_area_average_weighted_by_alpha(least_alpha, height, width, step):
    image = noise(height, width) | np.uint8([0, 0, 0, least_alpha])
    grid, block = covering(image, step), int(4 * step)
    quarters = image.repeat(4, 0).repeat(4, 1).astype(float)
    margins = (0, grid.y.cells * block - 4 * height), (0, grid.x.cells * block - 4 * width), (0, 0)
    blocks = np.pad(quarters, margins, "edge").reshape(grid.y.cells, block, -1, block, 4)
    expected = blocks.mean((1, 3))
    expected[..., :3] = (blocks[..., :3] * blocks[..., 3:]).mean((1, 3)) / expected[..., 3:]
    assert np.abs(resample(image, grid, 1) - expected).max() < 0.51


@given(sides, sides, steps, st.tuples(*[st.integers(0, 255)] * 3, st.integers(1, 255)))
def test_every_sample_of_a_flat_colour_is_that_colour(height, width, step, color):
    image = np.full((height, width, 4), color, np.uint8)
    assert (sample_cells(image, covering(image, step)) == color).all()


def test_samples_at_cell_4_are_the_pixels_row_by_row():
    image = noise(8, 12)
    assert (
        sample_cells(image, covering(image, 4))[1, 2, :16] == image[4:, 8:].reshape(16, 4)
    ).all()


def test_a_hairline_keeps_its_colour_in_the_last_two_samples():
    image = np.full((32, 64, 4), (120, 160, 140, 255), np.uint8)
    image[5, :32], image[:, 40] = (70, 0, 20, 255), (255, 250, 200, 255)
    dark, light = sample_cells(image, covering(image, 32))[0]
    assert tuple(dark[16]) == (70, 0, 20, 255)
    assert tuple(light[17]) == (255, 250, 200, 255)


def test_a_hidden_colour_is_neither_darkest_nor_lightest():
    image = noise(8, 8) * np.uint8([1, 1, 1, 0])
    image[3, 3] = (90, 100, 110, 255)
    assert (sample_cells(image, covering(image, 8))[0, 0, 16:] == image[3, 3]).all()


@given(steps)
def test_a_wrapped_axis_repeats_the_picture(step):
    image = noise(10, 10)
    wrapped, repeated = Axis(4, step, -step, wrap=True), Axis(4, step, 10 - step)
    expected = sample_cells(np.tile(image, (5, 5, 1)), Grid(repeated, repeated))
    assert (sample_cells(image, Grid(wrapped, wrapped)) == expected).all()


@given(sides, sides, st.sampled_from([1.5, 4, 6, 8]))
def test_the_graphs_that_a_gpu_runs_agree_with_the_cpus_short_cuts(height, width, step):
    """Without CUDA they run on the CPU."""
    image = noise(height, width) | np.uint8([0, 0, 0, 255])
    frames, grid = np.stack([image, image[::-1]]), covering(image, step)
    quick, general = (read_cells(frames, grid, on) for on in ("cpu", "cuda"))
    assert all(map(np.array_equal, quick, general))


@given(sides, sides, st.sampled_from([2, 3, 4, 6]))
def test_a_cell_is_read_with_its_mean_and_its_most_opaque_pixel(rows, columns, step):
    image = noise(rows * step, columns * step)
    readings = read_cells(image[None], grid := covering(image, step))
    assert np.abs(readings.means[0].astype(int) - resample(image, grid, 1)).max() <= 1
    peaks = image[..., 3].reshape(rows, step, columns, step).max((1, 3))
    assert np.array_equal(readings.peak_alpha[0], peaks)


@pytest.mark.parametrize("wrap", [False, True])
@pytest.mark.parametrize("taps", [1, 90, 700])
def test_the_blocks_in_which_a_picture_is_sampled_do_not_show(monkeypatch, taps, wrap):
    image, axis = noise(40, 40), Axis(9, 5.3, -5.3, wrap)
    whole = sample_cells(image, Grid(axis, axis))
    monkeypatch.setitem(taps_module._TAPS, "cpu", taps)
    assert (sample_cells(image, Grid(axis, axis)) == whole).all()


def test_a_vast_cell_is_still_the_mean_of_its_pixels():
    image = np.zeros((600, 1200, 4), np.uint8)
    image[:, :600:2], image[:150, 600:] = (200, 30, 40, 255), (10, 20, 30, 200)
    means = resample(image, covering(image, 600), 1)
    assert means.tolist() == [[[200, 30, 40, 128], [10, 20, 30, 50]]]
