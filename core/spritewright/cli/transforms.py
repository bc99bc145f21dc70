"""Commands that turn each image into another, under the same rules as `pixelize`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import click

from spritewright.cli.flags import declared_flags, file_flags
from spritewright.options import (
    ColorizeOptions,
    DealiasOptions,
    DepixelizeOptions,
    Options,
    SketchOptions,
)

if TYPE_CHECKING:
    from spritewright.arrays import Rgba

Declared = TypeVar("Declared", bound=Options)
TransformOf: TypeAlias = "Callable[[Path], Callable[[Rgba], Rgba]]"
"""Gives the function that a file's frames pass through."""


def image_command(
    name: str,
    summary: str,
    example: str,
    declared: type[Declared],
    prepare: Callable[[Declared], TransformOf],
) -> click.Command:
    """The command for `spritewright.<name>(image, **options)`. `prepare` is called once a run."""
    text = f"{summary}\n\nEach INPUT is a file or a folder.\n\n\b\nExample:\n  spritewright {name}"

    @click.command(name, help=f"{text} {example}", short_help=summary)
    @file_flags("A file, whose extension picks the format, or a folder.")
    @declared_flags(declared)
    def command(inputs: tuple[Path, ...], output: str, force: bool, **values: Any) -> None:
        options = declared.parse_strictly(values)
        references = [options.reference] if isinstance(options, ColorizeOptions) else []
        paths = [path for path in references if isinstance(path, Path)]
        _run(inputs, output, force, paths, prepare(options))

    return command


def _run(
    inputs: tuple[Path, ...],
    output: str,
    force: bool,
    references: list[Path],
    transform_of: TransformOf,
) -> None:
    # Imported late, so that help and wrong usage need neither numpy nor ONNX Runtime.
    from spritewright.cli.plan import Job, make_plan
    from spritewright.cli.run import run_plan
    from spritewright.convert import default_suffix, transform_file
    from spritewright.progress import Progress

    def suffix_of(source: Path) -> str:
        return default_suffix(source).replace(".gif", ".png")  # The result may outgrow 256 colours.

    def convert(job: Job, progress: Progress) -> None:
        transform_file(job.inputs[0], job.outputs[0], transform_of(job.inputs[0]), progress)

    plan = make_plan(inputs, output, force, references, suffix_of=suffix_of, unscanned=references)
    run_plan(plan, convert)


def _restoring(options: DepixelizeOptions | DealiasOptions) -> TransformOf:
    from spritewright.formats.animated import read_animation
    from spritewright.formats.failures import blaming
    from spritewright.restore.composition import restorer

    def transform_of(source: Path) -> "Callable[[Rgba], Rgba]":
        with blaming(source):
            return restorer(options, (frame.pixels for frame in read_animation(source) or ()))

    return transform_of


def _sketching(options: SketchOptions | ColorizeOptions) -> TransformOf:
    from spritewright.sketching.composition import colorizer, sketcher

    transform = sketcher(options) if isinstance(options, SketchOptions) else colorizer(options)
    return lambda source: transform


depixelize = image_command(
    "depixelize",
    "Turn pixel art back into smooth art.",
    "sprite.png -o poster.png --scale 8",
    DepixelizeOptions,
    _restoring,
)
dealias = image_command(
    "dealias",
    "Crisp up blurry pixel art, at the same size.",
    "blurry.png -o crisp.png",
    DealiasOptions,
    _restoring,
)
sketch = image_command(
    "sketch",
    "Draw a picture's line art, at any level of detail.",
    "hero.png -o lines.png --density 0.8",
    SketchOptions,
    _sketching,
)
colorize = image_command(
    "colorize",
    "Colour sketches like a finished picture.",
    "poses -o coloured --reference hero.png --transparent",
    ColorizeOptions,
    _sketching,
)
