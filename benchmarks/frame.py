"""A 1280x720 frame at cell 4 beside the peers, and a sprite: warm, from and to PIL images."""

import logging
from collections.abc import Callable
from functools import partial

from PIL import Image

import spritewright
from benchmarks.bench import Bench, Cost, row, table, timed, warm
from benchmarks.pictures import CELL, scene, sprite
from spritewright_train.evaluation.peers import pixeloe, unfake
from spritewright_train.export import export
from spritewright_train.lessons.joint_paper import PaperJoint

SIZE = 1280, 720


def frame(bench: Bench) -> None:
    logging.disable(logging.WARNING)  # the peers log into the table
    image = scene(bench, SIZE)
    ours = partial(spritewright.pixelize, image, device=bench.device)
    first = warm(partial(ours, colors=16), seconds=3)
    others: dict[str, Callable[[], Cost]] = {
        "Spritewright, defaults": lambda: warm(ours, seconds=3),
        "Spritewright, `simplify=0`": lambda: warm(partial(ours, simplify=0), seconds=3),
        "unfake, 16 colours": lambda: warm(lambda: unfake(image, CELL, 16), seconds=3),
        "PixelOE, torch back end, all colours": lambda: warm(lambda: pixeloe(image, CELL)),
        "PixelOE, compiled back end, all colours": lambda: warm(
            lambda: pixeloe(image, CELL, "cpu")
        ),
        "Our `paper` preset, 16 colours, untrained": lambda: _paper(bench, image),
    }
    table("One frame", "Converter", "Time", "Against the first")
    row("Spritewright, 16 colours", first, "1.0")
    for name, measure in others.items():
        try:
            cost = measure()
        except (ImportError, RuntimeError) as error:  # A peer is missing, or does not build.
            row(name, f"not timed: {error}", "")
        else:
            row(name, cost, f"{cost.seconds / first.seconds:.1f}")


def small_sprites(bench: Bench) -> None:
    table("A sprite of 64 cells", "Source", "Defaults", "`simplify=0`")
    for side in (256, 512, 1024):
        convert = partial(spritewright.pixelize, sprite(0, side), size=64, device=bench.device)
        row(f"{side}x{side}", warm(convert), warm(partial(convert, simplify=0)))


def _paper(bench: Bench, image: Image.Image) -> Cost:
    """At full width and freshly initialised, as its time does not depend on its weights."""
    folder = bench.new_folder()
    export(PaperJoint(PaperJoint.presets["paper"]), folder)
    convert = partial(spritewright.pixelize, colors=16, model=folder, device=bench.device)
    convert(image.resize((64, 64)))
    return timed(partial(convert, image))
