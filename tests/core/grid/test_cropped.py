import numpy as np
import pytest

from spritewright.grid import cropped
from spritewright.grid.cropped import cropped_origin


@pytest.mark.parametrize(("left", "top"), [(3, 5), (0, 1), (7, 0)])
def test_the_origin_of_cropped_art_is_a_corner_of_its_cells(figure, left, top):
    art = figure().repeat(8, 0).repeat(8, 1)[top:, left:]
    assert cropped_origin(art, 8) == (-left % 8, -top % 8)


def test_other_pictures_have_none(figure):
    art = figure().repeat(8, 0).repeat(8, 1)
    assert cropped_origin(art, 8) is None
    art = art[3:, 3:]
    assert [cropped_origin(art, cell) for cell in (1, 6, 8.5, 16)] == [None] * 4
    art[100, 50, 0] += 1
    assert cropped_origin(art, 8) is None
    rectangle = np.zeros((64, 64, 4), np.uint8)
    rectangle[3:35, 3:35] = 255
    assert cropped_origin(rectangle, 8) is None


@pytest.mark.parametrize("name", ["lighthouse", "slime", "cobbles"])
def test_an_ordinary_picture_is_ruled_out_without_a_full_pass(examples, name, monkeypatch):
    monkeypatch.delattr(cropped, "color_cuts")
    assert cropped_origin(getattr(examples, name), 4) is None
