"""Skipping the margins around a figure changes nothing."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spritewright.grid.axes import Axis, Grid
from spritewright.grid.margins import find_margins
from spritewright.models.runtime import load_model
from spritewright.pixelizer.cells import draw_stack
from spritewright.progress import quiet

PAPERS = [(240, 220, 170, 255), (0, 0, 0, 255), (9, 80, 9, 128), (9, 9, 9, 0)]


def with_a_patch(paper, top, left, count=1):
    frames = np.full((count, 150, 190, 4), paper, np.uint8)
    part = frames[-1, top : top + 30, left : left + 30]
    part[:] = np.random.default_rng(top).integers(0, 256, part.shape) | [0, 0, 0, 255]
    return frames


def crowded_in(cells):
    crowd = cells.crowd
    return set(zip(crowd.rows, crowd.columns, crowd.crowded, strict=True)) if crowd else set()


@given(
    st.sampled_from(PAPERS),
    st.tuples(st.integers(0, 149), st.integers(0, 189)),
    st.sampled_from([1.5, 2, 3.3, 4]),
    st.sampled_from([-60, -0.7, 0, 50]),
    st.integers(1, 2),
)
def test_the_cells_are_the_same_without_margins(paper, place, step, start, count):
    frames, model = with_a_patch(paper, *place, count), load_model("pixelize", None, "cpu")
    grid = Grid(Axis(int(260 / step), step, start), Axis(int(150 / step), step, start))
    quick = draw_stack(frames, grid, model, 0.5, quiet)
    with patch("spritewright.pixelizer.cells.find_margins", return_value=None):
        whole = draw_stack(frames, grid, model, 0.5, quiet)
    for one, other in zip(quick, whole, strict=True):
        for name in ("drawn", "means", "peak_alpha"):
            assert np.array_equal(getattr(one, name), getattr(other, name))
        assert crowded_in(one) == crowded_in(other)


@pytest.mark.parametrize("paper", PAPERS)
def test_margins_end_a_reach_from_the_figure_and_a_tile_that_wraps_has_none(paper):
    frames = with_a_patch(paper, 61, 81)
    margins = find_margins(frames, Grid(Axis(47, 4), Axis(37, 4)), 8)
    assert (margins.rows, margins.columns) == (range(6, 31), range(11, 36))
    assert find_margins(frames, Grid(Axis(47, 4, wrap=True), Axis(37, 4)), 8) is None
