"""A 1280x720 frame at cell 4 beside the peers, and a sprite: warm, from and to PIL images."""

import logging
from collections.abc import Callable
from functools import partial
from itertools import product
from statistics import median_low

from PIL import Image

import spritewright
from benchmarks.bench import Bench, Cost, median, row, table, timed, warm
from benchmarks.pictures import CELL, scene, sprite
from spritewright_train.evaluation.peers import pixeloe, unfake
from spritewright_train.export import export
from spritewright_train.lessons.joint_paper import PaperJoint

SIZE = 1280, 720
_ROUNDS, _UNFAKE = 5, "unfake, 16 colours"


def frame(bench: Bench) -> None:
    logging.disable(logging.WARNING)  # the peers log into the table
    image = scene(bench, SIZE)
    ours = partial(spritewright.pixelize, image, device=bench.device)
    costs = _in_turn(
        {
            "Spritewright, defaults": ours,
            "Spritewright, 16 colours": partial(ours, colors=16),
            "Spritewright, `simplify=0`": partial(ours, simplify=0),
            _UNFAKE: lambda: unfake(image, CELL, 16),
            "PixelOE, torch back end, all colours": lambda: pixeloe(image, CELL),
            "PixelOE, compiled back end, all colours": lambda: pixeloe(image, CELL, "cpu"),
        }
    )
    costs["Our `paper` preset, 16 colours, untrained"] = _paper(bench, image)
    table("One frame", "Converter", "Time", "Times as fast as unfake")
    for name, cost in costs.items():
        if isinstance(cost, Cost) and isinstance(peer := costs[_UNFAKE], Cost):
            row(name, cost, f"{peer.seconds / cost.seconds:.3g}")
        else:
            row(name, cost, "")


def _in_turn(calls: dict[str, Callable[[], object]]) -> dict[str, Cost | str]:
    """Each is timed in every round, so that a busy spell on the machine slows them all alike."""
    rounds, failures = {name: list[Cost]() for name in calls}, dict[str, str]()
    for _, (name, call) in product(range(_ROUNDS), calls.items()):
        try:
            call()
            rounds[name].append(median(partial(timed, call), seconds=0.7))
        except (ImportError, RuntimeError) as error:  # A peer is missing, or does not build.
            failures[name] = f"not timed: {error}"
    return {name: failures.get(name) or median_low(costs) for name, costs in rounds.items()}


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
