"""Makes many choices at once, where the cost of each depends on its neighbours'."""

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Floats

_TEMPERATURES = np.geomspace(0.02, 0.0005, 16, dtype=np.float32)


def cheapest_labels(alone: Floats, pairs: NDArray[np.intp], together: Floats) -> NDArray[np.intp]:
    """An option for each item, at a low total cost.

    `alone` is (items, options). `pairs` is (2, count): an item and a neighbour, and `together` is
    (count, the item's options, the neighbour's), as that item feels it.

    This is mean-field annealing: each item leans to all its options at first, and makes up its
    mind slowly. So a whole ramp can move, which none of its shades would do alone.
    """
    items, neighbours = pairs
    count = alone.shape[1]
    places = (items[:, None] * count + np.arange(count)).ravel()

    def costs(leanings: Floats) -> Floats:
        felt = np.einsum("pab,pb->pa", together, leanings[neighbours]).ravel()
        return alone + np.bincount(places, felt, alone.size).astype(np.float32).reshape(alone.shape)

    leanings = _soft_choice(alone, _TEMPERATURES[0])
    for temperature in _TEMPERATURES:
        # Half a step at a time, or two neighbours would swap back and forth.
        leanings = (leanings + _soft_choice(costs(leanings), temperature)) / 2
    labels: NDArray[np.intp] = leanings.argmax(axis=1)
    # Two that were still undecided may clash. They settle one at a time.
    every, certain = np.arange(len(alone)), np.eye(count, dtype=np.float32)
    for _ in range(len(alone)):
        now = costs(certain[labels])
        gains = now[every, labels] - now.min(axis=1)
        if gains.max() <= _TEMPERATURES[-1]:
            break
        labels[gains.argmax()] = now[gains.argmax()].argmin()
    return labels


def _soft_choice(costs: Floats, temperature: np.float32) -> Floats:
    odds = np.exp(np.maximum((costs.min(axis=1, keepdims=True) - costs) / temperature, -30))
    shares: Floats = odds / odds.sum(axis=1, keepdims=True)
    return shares
