from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spritewright.sketching.density import reveal


@given(st.integers(0, 2**32), st.lists(st.integers(70, 190), min_size=1, max_size=4))
def test_ink_is_only_added_and_at_an_even_rate_wherever_the_onsets_lie(seed, starts):
    rng = np.random.default_rng(seed)
    ink = rng.integers(0, 256, (40, 50), np.uint8)
    onsets = rng.choice([10, *starts], ink.shape).astype(np.uint8)
    steps = [reveal(ink, onsets, density).astype(int) for density in np.linspace(0, 1, 11)]
    assert all((after >= before).all() for before, after in pairwise(steps))
    added = np.diff([step.sum() for step in steps])
    assert added.min() > 0.9 * added.max()


def test_density_0_shows_the_silhouette_alone_and_1_shows_all():
    ink, onsets = np.full((1, 3), 255, np.uint8), np.array([[10, 90, 160]], np.uint8)
    assert reveal(ink, onsets, 0).tolist() == [[255, 0, 0]]
    assert reveal(ink, onsets, 1).tolist() == [[255, 255, 255]]


def test_a_picture_without_lines_stays_blank():
    haze = np.full((4, 4), 30, np.uint8)
    assert not reveal(haze, haze, 0.5).any()
