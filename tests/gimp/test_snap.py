"""The Snap Pixel Art filter, against the command."""

import numpy as np
import pytest
from PIL import Image

from .studio import assert_same

pytestmark = pytest.mark.gimp


def test_it_opens_a_new_image_at_one_pixel_a_cell(gimp, command, figure, wear):
    art = wear(figure(), 9.5)
    result = gimp.filter("snap", gimp.open(art)[1], palette="pico-8")
    assert (result.get_width(), result.get_height()) == (26, 22)
    assert_same(gimp.pixels(result.get_layers()[0]), command("snap", art, "--palette", "pico-8"))


def test_in_place_it_clears_a_backdrop_and_keeps_the_size(gimp, command, figure, wear):
    art = Image.fromarray(wear(figure(), 9.5))
    art = np.asarray(Image.alpha_composite(Image.new("RGBA", art.size, "lime"), art))
    _, layer = gimp.open(art)
    gimp.filter("snap", layer, output="replace", background="auto", cell=10.0)
    flags = "--background", "auto", "--cell", 10, "--scale", "source"
    assert_same(gimp.pixels(layer), command("snap", art, *flags))


def test_layers_share_one_grid_as_frames(gimp, command, figure, wear):
    frames = [wear(cells, 9.5) for cells in (figure() * 0, figure())]
    image, layer = gimp.open(frames[0])
    gimp.add(image, frames[1], "second")
    result = gimp.filter("snap", layer, sequence=True)
    expected = command("snap", frames, "--sequence")
    for found, frame in zip(result.get_layers()[::-1], expected, strict=True):
        assert_same(gimp.pixels(found), frame)


def test_smooth_art_is_refused(gimp, scenery):
    assert "use pixelize" in gimp.refusal("snap", gimp.open(scenery)[1])
