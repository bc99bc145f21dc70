import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from scipy import ndimage

from spritewright.sketching.regions import enclosed, find_regions


def two_rooms(gap):
    """A box with a wall down its middle. The wall and the lid each have a gap."""
    page = Image.new("1", (200, 200))
    pen = ImageDraw.Draw(page)
    pen.rectangle((30, 40, 170, 160), None, 1, 2)
    pen.line((100, 40, 100, 160), 1, 2)
    lines = np.array(page)
    lines[90 : 90 + gap, 95:105] = lines[35:45, 60 : 60 + gap] = False
    return lines


@pytest.mark.parametrize("gap", [0, 2, 6, 10])
def test_a_small_gap_does_not_join_two_areas(gap):
    regions = find_regions(two_rooms(gap))
    left, right = regions[50:155, 35:92], regions[50:155, 108:165]
    assert len({*left.ravel()}) == len({*right.ravel()}) == 1
    assert len({left[0, 0], right[0, 0], regions[0, 0]}) == 3
    inside = enclosed(regions, two_rooms(gap))
    assert inside[50:155, 35:165].all()
    assert not inside[:32].any()


def test_a_wide_opening_is_no_gap():
    regions = find_regions(two_rooms(40))
    assert regions[100, 60] == regions[100, 140]


@given(st.integers(0, 2**32), st.integers(1, 40), st.integers(1, 40), st.floats(0, 1))
def test_every_pixel_has_a_region_and_none_crosses_a_line(seed, height, width, share):
    lines = np.random.default_rng(seed).random((height, width)) < share
    regions, areas = find_regions(lines), ndimage.label(~lines)[0]
    assert regions.min() >= 1
    pairs = {*zip(regions[~lines], areas[~lines], strict=True)}
    assert len(pairs) == len({region for region, _ in pairs})
