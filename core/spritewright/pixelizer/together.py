"""Composes pictures and animations that belong together, such as a character's poses."""

from collections.abc import Iterator, Sequence
from itertools import chain

from spritewright.grid.placing import shared_canvas
from spritewright.pixelizer.animator import Animator, Decode
from spritewright.pixelizer.composition import PixelArt, Pixelizer
from spritewright.progress import Progress, part, quiet


def pixelize_together(
    pixelizer: Pixelizer, members: Sequence[Decode], progress: Progress = quiet
) -> list[Iterator[PixelArt]]:
    """The frames of each of `members`, at one scale, on one canvas and in one palette.

    All their drawings are held at once. For files, `convert.bring_together` holds one at a time.
    """
    if not members:
        return []
    canvas = shared_canvas(map(pixelizer.measure, members), pixelizer.options)
    placed = pixelizer.sharing(canvas)
    drawn = [
        Animator(placed).draw_all(decode, progress=part(progress, index, len(members)))
        for index, decode in enumerate(members)
    ]
    shared = placed.sharing(canvas, placed.fit(chain(*drawn)))
    return [
        Animator(shared).complete(clip)[0] if len(clip) > 1 else map(shared.complete, clip)
        for clip in drawn
    ]
