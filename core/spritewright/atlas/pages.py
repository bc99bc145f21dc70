"""Deals clips out to as many pages as they need. None is split, since a JSON has one page."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence

from spritewright.atlas.layout import Atlas, Clip
from spritewright.atlas.packing import TooLargeError
from spritewright.errors import SpritewrightError

_Pack = Callable[[Sequence[Clip]], Atlas]

_BLANK = Atlas((1, 1), (), ())


def paginate(clips: Sequence[Clip], pack: _Pack, homes: Mapping[str, int]) -> list[Atlas]:
    """`pack` lays out one page. `homes` are the pages, from 0, that clips have been on.

    A clip stays on its page while it fits there, since a game finds it by that page's name. For
    the same reason, a page that has emptied stays, blank, while a later one is in use.
    """
    pages, left = list[Atlas](), list(clips)
    order = {clip.name: index for index, clip in enumerate(clips)}

    def pack_in_order(chosen: Sequence[Clip]) -> Atlas:
        """So that a page's layout depends on its clips alone."""
        return pack(sorted(chosen, key=lambda clip: order[clip.name]))

    while left:
        number = len(pages)
        due = [clip for clip in left if homes.get(clip.name, -1) <= number]
        due.sort(key=lambda clip: homes.get(clip.name) != number)
        pages.append(_fullest(due, pack_in_order) if due else _BLANK)
        placed = {tag.name for tag in pages[-1].tags}
        left = [clip for clip in left if clip.name not in placed]
    return pages


def _fullest(clips: list[Clip], pack: _Pack) -> Atlas:
    """A page with as many of the first clips as fit."""

    def attempt(count: int) -> Atlas | None:
        try:
            return pack(clips[:count])
        except TooLargeError:
            return None

    if whole := attempt(len(clips)):
        return whole
    count = bisect_left(range(1, len(clips)), True, key=lambda count: not attempt(count))
    if not count:
        raise SpritewrightError(
            f"{clips[0].name} alone fits on no page; make it smaller, or the pages larger"
        )
    return pack(clips[:count])
