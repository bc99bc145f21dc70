"""How time and memory grow with the job."""

import os
from collections.abc import Callable
from functools import partial

from PIL import Image, ImageChops

import spritewright
from benchmarks.bench import Bench, Size, median, names_of, row, table, timed, warm
from benchmarks.core import run_command
from benchmarks.pictures import scene, sprite


def scaling(bench: Bench) -> None:
    """The files' turn comes with the pipeline's projects."""

    def still(size: Size) -> Callable[[], object]:
        return partial(spritewright.pixelize, scene(bench, size), device=bench.device)

    def pan(count: int) -> Callable[[], object]:
        view = scene(bench, (512, 512))
        frames = [ImageChops.offset(view, 3 * index, 0) for index in range(count)]
        return partial(spritewright.pixelize_frames, frames, device=bench.device)

    table("Ten times the work", "From, to", "Less", "More", "Times as long")
    for sizes in [(405, 228), (1280, 720)], [(1280, 720), (4048, 2276)]:
        _compare(" to ".join(names_of(sizes)), *map(still, sizes))
    _compare("12 to 120 frames of 512x512, panning", pan(12), pan(120))


def memory(bench: Bench) -> None:
    figure, large = sprite(0, 400), bench.new_folder() / "large.png"

    def calls(numbers: range) -> None:
        for number in numbers:
            part = figure.crop((0, 0, 400 - number % 97, 400 - number % 89))
            spritewright.pixelize(part, device=bench.device)

    table("Memory", "Job", "Cost")
    for numbers in range(50), range(50, 500):
        label = f"Calls {numbers.start + 1} to {numbers.stop}, of changing sizes"
        row(label, timed(partial(calls, numbers), os.getpid()))
    figure.resize((8000, 8000), Image.Resampling.BILINEAR).save(large, compress_level=1)
    cost = run_command(bench, "pixelize", large, "--device", bench.device)
    row("The command, on a sprite of 8000x8000", cost)


def _compare(label: str, smaller: Callable[[], object], larger: Callable[[], object]) -> None:
    less, more = warm(smaller), median(lambda: timed(larger), seconds=2)
    row(label, less, more, f"{more.seconds / less.seconds:.1f}")
