"""Reads which colours a source has, for a palette that many sources share."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from spritewright.arrays import Rgba
from spritewright.color.codes import Tally, packed
from spritewright.formats.animated import read_animation
from spritewright.formats.failures import blaming
from spritewright.formats.read import is_svg, read_image
from spritewright.palette.project import distinct_colors

_SAMPLES, _LEAST_PER_FRAME = 2**18, 256
_SVG_SIDE = 512


def source_colors(paths: Sequence[Path], background: str = "keep") -> Tally:
    """The `distinct_colors` of one picture or animation, from pixels all over each frame."""
    samples, remover = [], None
    if background != "keep":
        from spritewright.background import BackgroundRemover

        remover = BackgroundRemover(background, soft_edges=None)
    for path in paths:
        with blaming(path):
            for pixels, count in frames_of(path):
                share = max(_LEAST_PER_FRAME, _SAMPLES // (count * len(paths)))
                # An odd step does not stay in the same columns of a tile set.
                codes = packed(remover.clear(pixels) if remover else pixels).ravel()
                samples.append(codes[:: len(codes) // share | 1].copy())
    codes = np.concatenate([np.empty(0, np.uint32), *samples])
    alpha = codes >> 24
    return distinct_colors(Tally.of(codes[alpha > alpha.max(initial=0) // 2]))


def frames_of(path: Path) -> Iterator[tuple[Rgba, int]]:
    """Each with how many there are."""
    if is_svg(path):
        from spritewright.formats.svg import read_svg

        svg = read_svg(path)
        zoom = _SVG_SIDE / max(svg.size)
        yield svg.draw((max(1, round(svg.size[0] * zoom)), max(1, round(svg.size[1] * zoom)))), 1
    elif animation := read_animation(path):
        yield from ((frame.pixels, len(animation)) for frame in animation)
    else:
        yield read_image(path), 1
