"""Files in, a finished file out. Each output is written whole or not at all.

An output's format comes from its extension, and an existing file is replaced: which files may be
is the caller's concern. Every failure is a `SpritewrightError` that names a file or an option.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain
from pathlib import Path
from random import Random

import numpy as np

from spritewright.arrays import Rgba
from spritewright.errors import ModelError, OptionError, SpritewrightError
from spritewright.formats.ahead import one_ahead, read_ahead
from spritewright.formats.animated import read_animation
from spritewright.formats.animation import Animation, Frame
from spritewright.formats.failures import FileError, blaming
from spritewright.formats.kinds import (
    ASEPRITE_SUFFIXES,
    DEFAULT_FPS,
    SUBSAMPLED_OUTPUTS,
    VIDEO_OUTPUTS,
    VIDEO_SUFFIXES,
)
from spritewright.formats.read import is_svg, read_image, read_image_or_svg
from spritewright.formats.write import write_animation, write_image
from spritewright.grid.placing import Extent, shared_canvas
from spritewright.pixelizer import Animator, Drawn, PixelArt, Pixelizer
from spritewright.pixelizer.animator import Decode
from spritewright.pixelizer.drawing import Source
from spritewright.progress import Progress, quiet


def default_suffix(source: Path) -> str:
    """The extension for an output that nobody named: an animation keeps its kind of file."""
    suffix = source.suffix.lower()
    if suffix in VIDEO_SUFFIXES:
        return suffix if suffix in VIDEO_OUTPUTS else ".mkv"
    with suppress(SpritewrightError):  # Converting it will give the reason.
        if suffix in (".gif", ".webp", *ASEPRITE_SUFFIXES) and read_animation(source):
            return suffix
    return ".png"


def warm_up(pixelizer: Pixelizer) -> None:
    """Opens its networks. If that fails, the first picture will say why."""
    noise = np.frombuffer(Random(0).randbytes(32 * 32 * 4), np.uint8).reshape(32, 32, 4)
    with suppress(SpritewrightError):
        pixelizer.still(noise | np.array([0, 0, 0, 255], np.uint8))


def pixelize_file(
    source: Path, output: Path, pixelizer: Pixelizer, progress: Progress = quiet
) -> None:
    """A still, a sheet, an SVG, an animation or a video."""
    pixelizer = _suited_to(output, pixelizer)
    with blaming(source):
        animation = read_animation(source)
        if animation is None:
            art = pixelizer.still(read_image_or_svg(source), progress)
            write_image(output, art.pixels, art.palette)
            return
        arts, next_time = animate_timed(animation, pixelizer, progress)
        _write_frames(output, arts, next_time, animation)


def animate_timed(
    animation: Animation, pixelizer: Pixelizer, progress: Progress = quiet
) -> tuple[Iterator[PixelArt], Callable[[], Fraction]]:
    """The frames, and a function to call after each, which gives its time in seconds."""
    times: deque[Fraction] = deque()

    def decode() -> Iterator[Rgba]:
        times.clear()  # Only the last pass is played.
        for frame in one_ahead(animation):
            times.append(frame.seconds)
            yield frame.pixels

    return pixelizer.animate(decode, len(animation), progress), times.popleft


def pixelize_sequence(
    sources: Sequence[Path],
    output: Path | Sequence[Path],
    pixelizer: Pixelizer,
    progress: Progress = quiet,
    fps: float = DEFAULT_FPS,
) -> None:
    """Stills, in the order given, become one looping animation, or one still each."""
    if isinstance(output, Path):
        pixelizer = _suited_to(output, pixelizer)
        arts = animate_stills(sources, pixelizer, progress)
        seconds = 1 / Fraction(fps).limit_denominator(1001)
        looping = Animation(lambda: iter(()), len(sources))
        _write_frames(output, arts, lambda: seconds, looping)
    else:
        arts = one_ahead(animate_stills(sources, pixelizer, progress))
        for path, art in zip(output, arts, strict=True):
            write_image(path, art.pixels, art.palette)


def transform_file(
    source: Path, output: Path, transform: Callable[[Rgba], Rgba], progress: Progress = quiet
) -> None:
    """Passes a still, or each frame of an animation, through `transform`."""
    with blaming(source):
        animation = read_animation(source)
        if animation is None:
            write_image(output, transform(read_image(source)))
            return

        def frames() -> Iterator[Frame]:
            for done, frame in enumerate(one_ahead(animation), start=1):
                yield Frame(transform(frame.pixels), frame.seconds)
                progress(done / len(animation))

        write_animation(output, replace(animation, decode=frames))


def draw_samples(source: Path | Sequence[Path], pixelizer: Pixelizer) -> Iterator[Drawn]:
    """What a shared palette is fitted on: a still, or frames with all of an animation's colours.

    Several paths are the frames of a sequence.
    """
    paths = [source] if isinstance(source, Path) else source
    with blaming(paths[0]):
        decode, count = _frames_in(paths)
        if count == 1:
            yield from map(pixelizer.draw, decode())
            return
        animator = Animator(pixelizer)
        if animator.must_measure or len(paths) > 1:
            animator.measure(decode)
        yield from filter(None, animator.sample(decode(), count))


def measure_files(paths: Sequence[Path], pixelizer: Pixelizer) -> Extent:
    """What one picture, animation or sequence takes up, for `shared_canvas`."""
    with blaming(paths[0]):
        return pixelizer.measure(_frames_in(paths)[0])


def bring_together(members: Iterable[Sequence[Path]], pixelizer: Pixelizer) -> Pixelizer:
    """One that gives all `members` one scale, canvas and palette, each converted by itself.

    A member is one file, or the frames of a sequence. One that cannot be converted is left out
    here, and says why when its own turn comes.
    """
    extents: list[tuple[Sequence[Path], Extent]] = []
    for paths in members:
        with _unless_unsound():
            extents.append((paths, measure_files(paths, pixelizer)))
    if not extents:
        return pixelizer
    placed = pixelizer.sharing(shared_canvas((each for _, each in extents), pixelizer.options))

    def samples() -> Iterator[Drawn]:
        for paths, _ in extents:
            with _unless_unsound():
                yield from draw_samples(paths, placed)

    return placed.sharing(placed.canvas, placed.fit(samples()))


@contextmanager
def _unless_unsound() -> Iterator[None]:
    try:
        yield
    except ModelError:
        raise
    except SpritewrightError:
        pass


def _frames_in(paths: Sequence[Path]) -> tuple[Decode, int]:
    """A way to read one file's frames or a sequence's, and how many there are."""
    if len(paths) > 1:
        return lambda: _read_stills(paths), len(paths)
    if animation := read_animation(paths[0]):
        return lambda: (frame.pixels for frame in animation), len(animation)
    return lambda: [read_image_or_svg(paths[0])], 1


def _suited_to(output: Path, pixelizer: Pixelizer) -> Pixelizer:
    if output.suffix.lower() in SUBSAMPLED_OUTPUTS and pixelizer.options.scale == 1:
        # Each 2x2 pixels share a hue there, so smaller cells would run into each other.
        return pixelizer.updated({"scale": 2})
    # A GIF has no translucency, and the alpha stage removes it better than a threshold does.
    if output.suffix.lower() != ".gif" or pixelizer.options.alpha == "hard":
        return pixelizer
    if pixelizer.options.alpha == "soft":
        raise OptionError(f"{output}: a GIF cannot hold soft alpha; write .png or .webp")
    return pixelizer.updated({"alpha": "hard"})


def animate_stills(
    sources: Sequence[Path], pixelizer: Pixelizer, progress: Progress = quiet
) -> Iterator[PixelArt]:
    """Every source has been read once, and found sound, before the first frame comes out."""
    if not all(map(is_svg, sources)):
        return pixelizer.animate(lambda: _read_stills(sources), len(sources), progress)
    animator = Animator(pixelizer)
    drawn = animator.draw_all(lambda: _read_stills(sources), len(sources), progress)
    return animator.complete(drawn)[0]


def _read_stills(sources: Sequence[Path]) -> Iterator[Source]:
    """SVGs are left to be drawn at any size, unless they have to match bitmaps."""
    read = read_image_or_svg if all(map(is_svg, sources)) else read_image

    def read_still(source: Path) -> Source:
        if read_animation(source):
            raise FileError(source, "this is an animation already; a sequence is made of stills")
        return read(source)

    return read_ahead(read_still, sources)


def _write_frames(
    output: Path,
    arts: Iterator[PixelArt],
    next_time: Callable[[], Fraction],
    like: Animation,
) -> None:
    first = next(arts, None)
    if first is None:
        raise SpritewrightError("it holds no frame that can be decoded")
    frames = one_ahead(Frame(art.pixels, next_time()) for art in chain([first], arts))
    write_animation(output, replace(like, decode=lambda: frames), first.palette)
