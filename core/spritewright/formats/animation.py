"""An animation that is decoded frame by frame, each time it is iterated."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from spritewright.arrays import Rgba


class Frame(NamedTuple):
    pixels: Rgba
    seconds: Fraction


@dataclass(frozen=True)
class Animation:
    """`plays` is 0 for ever. `video` is the file whose sound and subtitles go with the frames."""

    decode: Callable[[], Iterator[Frame]]
    count: int
    plays: int = 0
    video: Path | None = None
    has_subtitles: bool = False

    def __iter__(self) -> Iterator[Frame]:
        return self.decode()

    def __len__(self) -> int:
        return self.count
