import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from spritewright.sketching.page import close_at_edges


def filled(draw):
    page = Image.new("L", (200, 200))
    draw(ImageDraw.Draw(page))
    return ndimage.binary_fill_holes(close_at_edges(np.array(page), False) > 0)


def test_a_figure_that_runs_off_one_side_is_closed_there():
    figure = filled(lambda pen: pen.ellipse((50, 40, 150, 300), None, 255, 2))
    assert figure[190, 100]
    assert not figure[190, [10, 190]].any()


def test_shoulders_that_run_off_both_sides_fill_the_corners():
    figure = filled(lambda pen: pen.ellipse((-50, 110, 250, 400), None, 255, 2))
    assert figure[195, [5, 100, 195]].all()
    assert not figure[:100].any()


def test_a_figure_that_only_touches_the_sides_leaves_the_corners():
    figure = filled(lambda pen: pen.ellipse((0, 60, 199, 199), None, 255, 2))
    assert figure[130, 100]
    assert not figure[195, [5, 195]].any()
