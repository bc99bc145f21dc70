import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from spritewright.sketching.backdrop import cut_out
from spritewright.sketching.canvas import Canvas


@given(st.integers(112, 440), st.integers(1, 112), st.integers(0, 70), st.integers(0, 70))
def test_a_figure_of_a_usual_size_goes_there_and_back_unchanged(width, height, left, top):
    figure = np.random.default_rng(0).integers(1, 256, (height, width), np.uint8)
    page = np.pad(figure, [(top, 3), (left, 0)])
    canvas = Canvas.around(page > 0)
    laid = canvas.lay(Image.fromarray(page))
    assert laid.size == (canvas.side, canvas.side)
    assert (np.array(canvas.lift(laid, page.shape[::-1])) == page).all()


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (20, 900)])
def test_any_figure_fits_the_canvas(size):
    page = Image.new("L", size, 255)
    canvas = Canvas.around(np.array(page) > 0)
    assert 128 <= canvas.side <= 512
    assert canvas.lift(canvas.lay(page), size).getextrema() == (255, 255)


def test_a_plain_backdrop_is_cut_away_but_not_the_same_colour_inside():
    large = Image.new("RGBA", (400, 400))
    ImageDraw.Draw(large).ellipse((50, 50, 350, 350), "white", (40, 20, 90), 40)
    figure = large.reduce(4)
    on_white = Image.alpha_composite(Image.new("RGBA", figure.size, "white"), figure)
    cut = Image.fromarray(cut_out(np.array(on_white)))
    errors = np.array(cut.convert("RGBa"), int) - np.array(figure.convert("RGBa"))
    assert np.abs(errors).mean() < 0.5
