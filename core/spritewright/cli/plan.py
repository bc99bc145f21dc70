"""Decides which inputs make which outputs."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from spritewright.batch.clashes import grouped_by_name
from spritewright.batch.destination import Destination, output_path
from spritewright.batch.inputs import Input, find_inputs, natural_order
from spritewright.convert import default_suffix
from spritewright.errors import OptionError, SpritewrightError
from spritewright.formats.failures import FileError
from spritewright.formats.kinds import ANIMATED_OUTPUTS, INPUT_SUFFIXES
from spritewright.formats.write import check_output

_is_folder = os.path.isdir  # Path's raises on a name that is too long.


@dataclass(frozen=True)
class Job:
    """One input and one output, or a sequence's frames and one output for all or for each."""

    inputs: tuple[Path, ...]
    outputs: tuple[Path, ...]


@dataclass(frozen=True)
class Plan:
    destination: Destination
    jobs: list[Job]
    problems: list[SpritewrightError]


def make_plan(
    named: Sequence[Path],
    output: str,
    force: bool,
    also_read: Sequence[Path] = (),
    sequence: bool = False,
    suffix_of: Callable[[Path], str] = default_suffix,
    unscanned: Sequence[Path] = (),
) -> Plan:
    """`also_read` are files that options name, which are protected like the inputs.

    A folder's scan leaves out the files in `unscanned`.
    """
    path = output_path(output)
    is_one = sequence or (len(named) == 1 and not _is_folder(named[0]))
    is_folder = _means_folder(output, path, is_one)
    inputs, problems = find_inputs(named, path, unscanned)
    read = [*(entry.path for entry in inputs), *also_read]
    destination = Destination(path, is_folder, read, force)
    if sequence:
        inputs.sort(key=lambda entry: natural_order(entry.path))
    if is_folder:
        jobs = _into_folder(inputs, path, (lambda _: ".png") if sequence else suffix_of, problems)
    else:
        jobs = [Job(tuple(entry.path for entry in inputs), (path,))]
    if sequence and problems:
        raise problems[0]  # An animation that lacks a frame is wrong as a whole.
    if sequence and is_folder:
        jobs = [Job(tuple(job.inputs[0] for job in jobs), tuple(job.outputs[0] for job in jobs))]
    elif sequence and path.suffix.lower() not in ANIMATED_OUTPUTS:
        forms = "a folder, .gif, .png, .webp, .aseprite or a video"
        raise OptionError(f"{path}: a sequence goes into {forms}")
    return Plan(destination, jobs, problems)


def by_folder(plan: Plan) -> Plan:
    """The `plan` of a sequence into a folder, with each folder's frames as an animation apart."""
    folders: dict[Path, list[tuple[Path, Path]]] = {}
    for job in plan.jobs:
        for source, output in zip(job.inputs, job.outputs, strict=True):
            folders.setdefault(source.parent, []).append((source, output))
    return replace(plan, jobs=[Job(*zip(*pairs, strict=True)) for pairs in folders.values()])


def _means_folder(typed: str, path: Path, is_one: bool) -> bool:
    if _is_folder(path):
        return True
    names_image = path.suffix.lower() in INPUT_SUFFIXES
    if typed.endswith(("/", os.sep)) or not path.suffix or not (is_one or names_image):
        if os.path.lexists(path):
            raise OptionError(f"{path}: this is a file, but the output here is a folder")
        return True
    if not is_one:
        cure = "several inputs need a folder as output, unless they are a pixelize --sequence"
        raise OptionError(f"{path}: {cure}")
    try:
        check_output(path)
    except OptionError as error:
        raise OptionError(f"{error}, or end a folder's name with /") from error
    return False


def _into_folder(
    inputs: list[Input],
    folder: Path,
    suffix_of: Callable[[Path], str],
    problems: list[SpritewrightError],
) -> list[Job]:
    jobs = (
        Job((entry.path,), (folder / entry.relative.with_suffix(suffix_of(entry.path)),))
        for entry in inputs
    )
    groups = grouped_by_name(jobs, lambda job: str(job.outputs[0]))
    for rivals in groups:
        if len(rivals) > 1:
            sources = " and ".join(str(job.inputs[0]) for job in rivals)
            cause = f"not written, since {sources} would share it; rename one"
            problems.append(FileError(rivals[0].outputs[0], cause))
    return [rivals[0] for rivals in groups if len(rivals) == 1]
