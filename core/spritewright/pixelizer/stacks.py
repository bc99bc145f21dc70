"""Groups a sheet's small frames, so that a stage is called once for many of them."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import groupby, islice
from typing import TypeVar

STACKED_CELLS = 2**16
"""The stages after the network take a sheet's frames together, up to so many cells."""

Frame = TypeVar("Frame")


def in_groups(
    frames: Iterable[Frame], kind: Callable[[Frame], Hashable], most: Callable[[Frame], int]
) -> Iterator[list[Frame]]:
    """Runs of frames of one `kind`, in order. The first of each says the `most` that it takes."""
    for _, group in groupby(frames, kind):
        alike = iter(group)
        for first in alike:
            yield [first, *islice(alike, max(0, most(first) - 1))]
