import numpy as np

from spritewright.grid.axes import Axis, Grid
from spritewright.pixelizer.grid_fitting import within_picture


def test_no_cell_collapses_when_the_outer_borders_return_to_the_edges():
    axis = Axis(6, 3.0, nudges=(-1.0, -1.0, -1 / 3, 1 / 3, 2 / 3, 1.0, 1.0))
    borders = within_picture(Grid(axis, axis)).x.borders(1)
    assert (borders[0], borders[-1]) == (0, 18)
    assert np.diff(borders).min() > 0.5
