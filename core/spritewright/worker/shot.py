"""Requests about a rendered shot, whose frames are files: `frame`, `finish` and `palette`."""

from pathlib import Path

from spritewright.errors import OptionError
from spritewright.formats.palettes import write_palette
from spritewright.formats.write import write_image
from spritewright.options import PixelizeOptions
from spritewright.pixelizer import Animator, Pixelizer
from spritewright.worker.drawings import DRAWINGS, CachedDraw, FrameFile
from spritewright.worker.outputs import Outputs, paths, refuse_overwriting
from spritewright.worker.request import Request


def frame(request: Request) -> None:
    """One frame, which depends on no other. With `remember`, a `finish` is likely to follow."""
    source, output = Path(request.fields["source"]), Path(request.fields["output"])
    refuse_overwriting([source], [output])
    pixelizer, outputs = _pixelizer(request), Outputs(request)
    art = pixelizer.still(FrameFile(source), request.progress)
    outputs.write(output, write_image, art.pixels, art.palette)
    request.reply(kept=outputs.kept)


def finish(request: Request) -> None:
    """What `pixelize --sequence` does with `sources`."""
    sources = paths(request.fields["sources"])
    targets, outputs = paths(request.fields["outputs"]), Outputs(request)
    refuse_overwriting(sources, targets)
    arts = _pixelizer(request).animate(
        lambda: map(FrameFile, sources), len(sources), request.progress
    )
    for target, art in zip(targets, arts, strict=True):
        outputs.write(target, write_image, art.pixels, art.palette)
    DRAWINGS.clear()
    request.reply(kept=outputs.kept)


def palette(request: Request) -> None:
    """Fits one palette on `sources`, saves it as `output`, and replies with its `colors`."""
    sources, pixelizer = paths(request.fields["sources"]), _pixelizer(request)
    animator = Animator(pixelizer)
    drawn = animator.draw_all(lambda: map(FrameFile, sources), len(sources), request.progress)
    fitted = pixelizer.fit(drawn)
    if fitted is None:
        raise OptionError("There is no palette to lock while Colours is All: choose a number.")
    outputs = Outputs(request)
    outputs.write(Path(request.fields["output"]), write_palette, fitted.colors)
    request.reply(colors=[bytes(color).hex() for color in fitted.colors], kept=outputs.kept)


def _pixelizer(request: Request) -> Pixelizer:
    draw = CachedDraw(request.fields.get("remember", False))
    return Pixelizer(PixelizeOptions.parse(request.options), draw)
