import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view

from spritewright.grid.neighbours import difference, padded, windows

sides, more_axes = st.integers(1, 9), st.sampled_from([(), (4,), (3, 4)])


def noise(*shape, seed=0):
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)


@given(sides, sides, more_axes, st.integers(0, 4), st.booleans(), st.booleans())
def test_padding_repeats_the_edge_or_the_picture(height, width, more, reach, down, across):
    cells = expected = noise(height, width, *more)
    for axis, wrap in enumerate((down, across)):
        margins = [(reach * (each == axis),) * 2 for each in range(cells.ndim)]
        expected = np.pad(expected, margins, "wrap" if wrap else "edge")
    assert np.array_equal(padded(cells, reach, (down, across)), expected)


@given(sides, sides, more_axes, sides)
def test_windows_join_every_square(height, width, more, side):
    cells = noise(width + side - 1, height + side - 1, *more).astype(int).swapaxes(0, 1)
    squares = sliding_window_view(cells, (side, side), (0, 1))
    assert np.array_equal(windows(cells, side, np.add), squares.sum((-2, -1)))
    assert np.array_equal(windows(cells, side, np.maximum), squares.max((-2, -1)))


def test_the_difference_is_the_largest_in_any_channel():
    first, second = noise(9, 7, 4), noise(7, 4, seed=1)
    assert np.array_equal(difference(first, second), np.abs(first.astype(int) - second).max(-1))
