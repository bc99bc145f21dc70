import numpy as np
from coloraide import Color
from hypothesis import given
from hypothesis import strategies as st

from spritewright.color.builtin import builtin_palette
from spritewright.color.codes import Tally, distinct
from spritewright.color.distances import distance, nearest
from spritewright.color.oklab import from_oklab, to_oklab
from spritewright.formats.palettes import read_palette
from spritewright.options.kinds import PALETTE_NAMES

COLORS = np.random.default_rng(0).integers(0, 256, (5000, 3), np.uint8)


def test_oklab_agrees_with_coloraide():
    expected = [Color("srgb", list(rgb / 255)).convert("oklab").coords() for rgb in COLORS[:200]]
    assert np.abs(to_oklab(COLORS[:200], flare=0) - expected).max() < 2e-4


def test_colors_come_back_exactly_from_oklab():
    colors = np.r_[COLORS, COLORS // 32, np.arange(256, dtype=np.uint8).repeat(3).reshape(-1, 3)]
    assert np.array_equal(from_oklab(to_oklab(colors)), colors)


def test_nearest_agrees_with_brute_force():
    points, candidates = to_oklab(COLORS), to_oklab(COLORS[:100])
    expected = distance(points[:, None], candidates).argmin(axis=1)
    assert np.array_equal(nearest(points, candidates), expected)


@given(st.lists(st.integers(0, 2**24 - 1) | st.integers(0, 3)))
def test_counting_agrees_with_numpy(values):
    codes = np.array(values, np.uint32)
    unique, inverse, counts = np.unique(codes, return_inverse=True, return_counts=True)
    assert [part.tolist() for part in distinct(codes)] == [unique.tolist(), inverse.tolist()]
    assert (Tally.of(codes[:3]) + Tally.of(codes[3:])).count(unique).tolist() == counts.tolist()


def test_built_in_palettes_have_their_sizes():
    sizes = [len(np.unique(builtin_palette(name), axis=0)) for name in PALETTE_NAMES]
    assert sizes == [16, 4, 16, 32, 16, 32]


def test_built_in_palettes_match_their_published_files(shared):
    for name, file in {"db32": "db32.gpl", "sweetie-16": "sweetie-16-32x.png"}.items():
        published = read_palette(shared / "formats/palette" / file)
        assert np.array_equal(builtin_palette(name), published)
