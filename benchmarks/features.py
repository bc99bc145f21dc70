"""The features, and the table of what each costs through one interface at each size."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from benchmarks.bench import Bench, Cost, median, names_of, row, table
from benchmarks.pictures import FRAMES, files


class Feature(NamedTuple):
    label: str
    command: str
    input: str
    """A kind of `pictures.files`."""
    options: dict[str, Any]


def _pixelize(label: str, **options: Any) -> Feature:
    return Feature(label, "pixelize", "scene", options)


FEATURES = (
    _pixelize("Pixelize"),
    _pixelize("16 colours, dither, wrap", colors=16, dither="bayer", wrap="both"),
    Feature("Palette, outline", "pixelize", "figure", {"palette": "db32", "outline": "outer"}),
    _pixelize("Sheet of 4x4", sheet="4x4"),
    Feature(f"Animation, {FRAMES} frames", "pixelize", "frames", {"sequence": True}),
    Feature("Depixelize", "depixelize", "cells", {}),
    Feature("Dealias", "dealias", "blurred", {}),
    Feature("Sketch", "sketch", "figure", {}),
    Feature("Colorize", "colorize", "lines", {}),
)

Run: TypeAlias = Callable[[], Cost]
Interface: TypeAlias = Callable[[Feature, list[Path]], AbstractContextManager[Run]]
"""Makes ready to pass some files through a feature, any number of times."""


def feature_table(
    bench: Bench, title: str, interface: Interface, features: Iterable[Feature] = FEATURES
) -> None:
    table(title, "Feature", *names_of(bench.sizes))
    for feature in map(partial(_with_options, bench), features):
        costs = list[Cost]()
        for size in bench.sizes:
            with interface(feature, files(bench, feature.input, size)) as run:
                if not costs:
                    run()  # loads the feature's models
                costs.append(median(run))
        row(feature.label, *costs)


def _with_options(bench: Bench, feature: Feature) -> Feature:
    options = feature.options | {"device": bench.device}
    if feature.command == "colorize":
        options["reference"] = str(files(bench, "figure", (512, 512))[0])
    return feature._replace(options=options)
