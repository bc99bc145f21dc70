"""What an animation's frames share, and a pixelizer that is given its drawing function."""

import numpy as np
import pytest
from PIL import Image

from spritewright.convert import pixelize_file
from spritewright.formats.read import read_image
from spritewright.options import PixelizeOptions
from spritewright.pixelizer import SAMPLED_FRAMES, Pixelizer
from spritewright.pixelizer.drawing import draw_picture

BLUE, RED = (np.full((8, 8, 4), rgba, np.uint8) for rgba in [(0, 0, 255, 255), (255, 0, 0, 255)])


@pytest.mark.parametrize("count", [3, SAMPLED_FRAMES + 5])
def test_each_animation_has_its_own_state_and_a_still_has_none(count):
    states = []

    def draw(source, options, progress, state):
        states.append(state)
        return draw_picture(source, options, progress, state)

    pixelizer = Pixelizer(PixelizeOptions(), draw)
    first, second = (pixelizer.animate(lambda: [BLUE] * count, count) for _ in range(2))
    for _ in zip(first, second, strict=True):
        pixelizer.still(BLUE)
    assert sorted(map(states.count, set(states))) == [count] * 3
    assert None in states


def test_an_output_that_needs_other_options_keeps_the_drawing_function(tmp_path):
    Image.fromarray(BLUE).save(tmp_path / "in.png")
    pixelizer = Pixelizer(PixelizeOptions(), lambda source, *rest: draw_picture(RED, *rest))
    pixelize_file(tmp_path / "in.png", tmp_path / "out.gif", pixelizer)
    assert (read_image(tmp_path / "out.gif") == RED[0, 0]).all()
