import numpy as np
import pytest


def disc(alpha_at, color=(200, 60, 40)):
    """128x128, with an alpha that follows the distance from near the middle."""
    rows, columns = np.indices((128, 128))
    image = np.empty((128, 128, 4), np.uint8)
    image[..., :3] = color
    image[..., 3] = alpha_at(np.hypot(rows - 61.3, columns - 66.8)).clip(0, 255)
    return image


@pytest.mark.parametrize("cell", [1, 3, 4, 8])
@pytest.mark.parametrize("blur", [1, 2])
def test_edges_are_hard_and_have_no_fringe(convert, colors_of, cell, blur):
    result = convert(disc(lambda radius: (45 - radius) * 255 / blur), cell=cell)
    assert set(np.unique(result[..., 3])) == {0, 255}
    assert colors_of(result) == {(200, 60, 40)}


@pytest.mark.parametrize("options", [{}, {"cell": 1}, {"colors": "all", "alpha": "soft"}])
def test_hidden_colour_has_no_effect(convert, examples, options):
    dirty = examples.slime.copy()
    clear = dirty[..., 3] == 0
    dirty[clear, :3] = np.random.default_rng(0).integers(0, 256, (clear.sum(), 3))
    assert np.array_equal(convert(dirty, **options), convert(examples.slime, **options))


def test_smoke_does_not_vanish(convert):
    smoke = disc(lambda radius: 110 - 2 * radius)
    assert convert(smoke)[..., 3].mean() == pytest.approx(smoke[..., 3].mean(), rel=0.1)
    assert set(np.unique(convert(smoke, alpha="hard")[..., 3])) == {0, 255}


def test_a_shadow_stays_translucent_under_a_hard_body(convert, examples):
    alphas = convert(examples.slime)[..., 3]
    assert abs(int(alphas[44, 24]) - 89) <= 2
    assert set(np.unique(alphas[:37])) == {0, 255}


def test_soft_keeps_every_alpha(convert, examples):
    result = convert(examples.slime, cell=1, alpha="soft")
    assert np.array_equal(result[..., 3], examples.slime[..., 3])


@pytest.mark.parametrize("options", [{}, {"colors": 1}, {"palette": "db16"}, {"outline": "inner"}])
def test_an_empty_picture_stays_empty(convert, options):
    assert not convert(np.zeros((9, 9, 4), np.uint8), dither="bayer", **options)[..., 3].any()


def test_a_shadow_goes_on_under_a_figures_feet(convert):
    picture = np.zeros((64, 160, 4), np.uint8)
    picture[24:48, 8:152] = (20, 10, 40, 80)
    picture[:40, 56:104] = (200, 60, 60, 255)
    picture[1, 60] = (0, 0, 0, 255)  # so that it is not taken for enlarged pixel art
    assert (convert(picture, cell=8)[5, 1:19, 3] == 80).all()
