"""Which colours a crowded cell is offered."""

from collections import Counter

import numpy as np
import pytest
import torch

from spritewright_train.networks.choices import _LOOKED_AT, _VOTES, MOST, list_choices

AROUND = [(y, x) for y in (-1, 0, 1) for x in (-1, 0, 1)]


@pytest.mark.parametrize(("seed", "inks"), [(0, 2), (1, 7), (2, 256)])
def test_a_cell_is_offered_the_inks_with_most_votes_and_each_is_linked_to_its_like(seed, inks):
    rng = np.random.default_rng(seed)
    members = np.where(rng.random((6, 9)) < 0.8, rng.permutation(54).reshape(6, 9), -1)
    members = np.pad(members, 1, constant_values=-1).astype(np.int32)
    samples, palette = (rng.integers(256, size=s, dtype=np.uint8) for s in ((54, 18, 4), (inks, 3)))
    labels, free = rng.integers(inks, size=54), rng.random(54) < 0.7
    given = map(torch.tensor, (members, samples, labels, free, palette))
    choices, places, offered = list_choices(*given)

    cells, numbers = [divmod(place, 11) for place in places.tolist()], {}
    for (y, x), own, slots in zip(cells, offered.tolist(), choices.slots.tolist(), strict=True):
        member, votes = members[y, x], Counter()
        gaps = samples[member, _LOOKED_AT, None, :3].astype(int) - palette
        voters = [labels[n] if (n := members[y + dy, x + dx]) >= 0 else -1 for dy, dx in AROUND]
        for ink, weight in zip([*voters, *(gaps**2).sum(2).argmin(1)], _VOTES, strict=True):
            votes[ink] += weight
        ranked = sorted(votes.keys() - {-1}, key=lambda ink, votes=votes: (-votes[ink], ink))
        assert own == (ranked[: MOST if free[member] else 1] + [-1] * MOST)[:MOST]
        numbers |= {(y, x, ink): slot for ink, slot in zip(own, slots, strict=True) if ink >= 0}

    assert sorted(numbers.values()) == list(range(len(choices.owners)))
    for (y, x, ink), number in numbers.items():
        assert choices.colors[number, :3].tolist() == palette[ink].tolist()
        expected = [numbers.get((y + dy, x + dx, ink), len(numbers)) for dy, dx in AROUND]
        assert choices.links[number].tolist() == expected
