import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import ndimage

import spritewright
from spritewright.color.builtin import builtin_palette

shapes = arrays(bool, st.tuples(st.integers(1, 9), st.integers(1, 9)), fill=st.nothing())


def sprite(mask, color=(220, 60, 50)):
    return mask[..., None] * np.array([*color, 255], np.uint8)


@given(shapes)
def test_an_outer_line_closes_around_the_shape(convert, mask):
    result = convert(sprite(mask), cell=1, outline="outer", outline_color="00f")
    body = mask if mask.all() else np.pad(mask, 1)
    line = ndimage.binary_dilation(body) & ~body
    assert np.array_equal(result, sprite(body) + sprite(line, (0, 0, 255)))


@given(shapes)
def test_an_inner_line_closes_along_the_canvas_too(convert, mask):
    result = convert(sprite(mask), cell=1, outline="inner", outline_color="00f")
    core = mask if mask.all() else ndimage.binary_erosion(mask)
    assert np.array_equal(result, sprite(core) + sprite(mask & ~core, (0, 0, 255)))


@pytest.mark.parametrize("options", [{}, {"colors": 2}, {"colors": "all"}, {"palette": "db32"}])
def test_the_default_is_a_darker_shade_of_the_neighbour(convert, options):
    result = convert(
        sprite(np.pad(np.ones((4, 4), bool), (0, 1))), cell=1, outline="outer", **options
    )
    red, green, blue, alpha = result[0, 2].tolist()
    assert alpha == 255
    assert max(green, blue) < red < 0.7 * result[2, 2, 0]


@pytest.mark.parametrize("color", [None, "123456"])
def test_the_line_is_in_the_palette(convert, examples, colors_of, color):
    result = convert(examples.slime, palette="pico-8", outline="outer", outline_color=color)
    assert colors_of(result) <= {tuple(rgb) for rgb in builtin_palette("pico-8").tolist()}


def test_a_wrapped_axis_gets_no_line_and_no_margin(convert):
    ledge = np.pad(np.ones((3, 5), bool), ((1, 0), (0, 0)))
    result = convert(sprite(ledge), cell=1, outline="outer", wrap="x")
    assert result.shape[:2] == (6, 5)
    assert (result == result[:, :1]).all()


def test_a_symmetric_sprite_keeps_a_symmetric_line(convert):
    half = np.random.default_rng(0).integers(0, 256, (12, 6, 4), np.uint8)
    half[..., 3] = (half[..., 3] > 128) * 255
    result = convert(np.hstack([half, half[:, ::-1]]), cell=1, outline="outer", colors=12)
    assert np.array_equal(result, result[:, ::-1])


@pytest.mark.parametrize("side", ["inner", "outer"])
@pytest.mark.parametrize("more", [{}, {"size": 30, "colors": 8}, {"size": (24, 24)}])
def test_a_wholly_opaque_picture_gets_no_frame(convert, examples, repository, side, more):
    for source in (examples.lighthouse[:96, :160], repository / "examples/lighthouse.svg"):
        assert np.array_equal(convert(source, outline=side, **more), convert(source, **more))


@pytest.mark.parametrize(("order", "side"), [(1, 4), (-1, 6)])
def test_opaque_frames_have_the_size_of_the_others(order, side):
    flash, dot = np.ones((4, 4), bool), np.pad(np.ones((2, 2), bool), 1)
    frames = [sprite(flash), sprite(dot)][::order]
    made = spritewright.pixelize_frames(frames, cell=1, outline="outer")[::order]
    assert [frame.size for frame in made] == [(side, side)] * 2
    assert np.count_nonzero(np.array(made[1].convert("RGBA"))[..., 3]) == 4 + 8
