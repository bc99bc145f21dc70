"""The `sketch` and `colorize` requests."""

from spritewright.options import ColorizeOptions, SketchOptions
from spritewright.sketching.composition import colorizer, sketcher
from spritewright.worker.request import Request


def sketch(request: Request) -> None:
    draw = sketcher(SketchOptions.parse(request.options))
    for art in request.pictures():
        request.reply(draw(art))


def colorize(request: Request) -> None:
    """Unless the options name a file, the last picture is the reference, and gets no reply."""
    options, count = ColorizeOptions.parse(request.options), request.count
    if options.reference is None and count > 1:
        count -= 1
        options = options.updated({"reference": request.picture(count)})
    paint = colorizer(options)
    for index in range(count):
        request.reply(paint(request.picture(index)))
