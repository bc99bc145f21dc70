"""`spritewright pixelize`."""

from pathlib import Path
from typing import Any

import click

from spritewright.batch.options import SequenceOptions
from spritewright.cli.flags import declared_flags, file_flags
from spritewright.errors import OptionError
from spritewright.options import PixelizeOptions

_OF_NETWORKS = "model", "device", "cell", "simplify"
"""The options that decide which networks are opened, and cannot make a small picture costly."""


@click.command(short_help="Turn pictures, animations and video into pixel art.")
@file_flags("A file, whose extension picks the format, or a folder.")
@declared_flags(PixelizeOptions)
@declared_flags(SequenceOptions)
def pixelize(
    inputs: tuple[Path, ...], output: str, force: bool, fps: str | None, **values: Any
) -> None:
    """Turn pictures, animations and video into pixel art.

    Each INPUT is a file or a folder. A folder keeps its tree under OUTPUT.

    \b
    Examples:
      spritewright pixelize hero.psd -o hero-64.png --size 64x64 --palette pico-8
      spritewright pixelize art -o sprites --cell 8 --outline outer
      spritewright pixelize poses -o hero --size 32x32 --trim --together
      spritewright pixelize walk --sequence --fps 12 -o walk.gif
    """
    convert_inputs(inputs, output, force, PixelizeOptions.parse_strictly(values), fps)


def convert_inputs(
    inputs: tuple[Path, ...],
    output: str,
    force: bool,
    options: PixelizeOptions,
    fps: str | None,
    snap: bool = False,
) -> None:
    timing = SequenceOptions.parse({"fps": fps})
    if fps is not None and not options.sequence:
        raise OptionError("Option fps times a sequence: add --sequence, or leave it out.")
    # Imported late, so that help and wrong usage need neither numpy nor ONNX Runtime.
    from spritewright.cli.plan import Job, by_folder, make_plan
    from spritewright.cli.run import run_plan
    from spritewright.convert import bring_together, pixelize_file, pixelize_sequence, warm_up
    from spritewright.formats import early
    from spritewright.formats.failures import FileError
    from spritewright.pixelizer import Pixelizer, make_pixelizer
    from spritewright.progress import Progress

    references = [path for path in (options.palette, options.like) if isinstance(path, Path)]
    plan = make_plan(inputs, output, force, references, options.sequence)
    if options.sequence and options.together and plan.destination.is_folder:
        plan = by_folder(plan)
    if fps is not None and plan.destination.is_folder:
        raise OptionError(
            "Option fps has no effect on a folder of stills: "
            "name an animated file as the output, or leave it out."
        )
    try:
        pixelizer = make_pixelizer(options, snap)
    except FileError as error:  # No input is to blame, and none will be converted.
        raise OptionError(str(error)) from error
    if early.is_under_way() and not snap:
        warm_up(Pixelizer(PixelizeOptions(**{key: getattr(options, key) for key in _OF_NETWORKS})))
    if options.together:
        pixelizer = bring_together((job.inputs for job in plan.jobs), pixelizer)

    def convert(job: Job, progress: Progress) -> None:
        if options.sequence:
            outputs = job.outputs if plan.destination.is_folder else job.outputs[0]
            pixelize_sequence(job.inputs, outputs, pixelizer, progress, timing.fps)
        else:
            pixelize_file(job.inputs[0], job.outputs[0], pixelizer, progress)

    run_plan(plan, convert)
