"""Registers the filters with GIMP, and runs one."""

import sys
from pathlib import Path
from typing import Any, NamedTuple

from gi.repository import GLib, GObject

from . import reference, sandbox
from .arguments import NEW_IMAGE, NEW_LAYER, REPLACE, Arguments
from .client import Installation, Worker, WorkerError
from .libraries import Gegl, Gimp
from .mnemonics import with_mnemonics
from .plan import Refusal, Result, Task, plan
from .writing import write


class Filter(NamedTuple):
    command: str
    title: str
    summary: str
    output: str = REPLACE


FILTERS = {
    f"spritewright-{each.command}": each
    for each in (
        Filter("pixelize", "Pixelize", "Turn smooth art into pixel art"),
        Filter("snap", "Snap Pixel Art", "Find the true cells of uneven pixel art", NEW_IMAGE),
        Filter("depixelize", "Depixelize", "Turn pixel art into smooth art", NEW_IMAGE),
        Filter("dealias", "Remove Anti-aliasing", "Make blurry pixel art crisp"),
        Filter("sketch", "Sketch", "Draw a picture's line art", NEW_LAYER),
        Filter("colorize", "Colorize Sketch", "Colour a sketch like a finished picture", NEW_LAYER),
    )
}


class Spritewright(Gimp.PlugIn):  # type: ignore[misc]
    def do_set_i18n(self, _name: str) -> bool:
        return False

    def do_query_procedures(self) -> list[str]:
        return list(FILTERS)

    def do_create_procedure(self, name: str) -> Any:
        chosen, installation = FILTERS[name], Installation.read(Path(__file__).parent)
        arguments = Arguments(chosen.command, installation.options, chosen.output)
        procedure = Gimp.ImageProcedure.new(
            self, name, Gimp.PDBProcType.PLUGIN, _run, (arguments, installation)
        )
        procedure.set_image_types("*")
        can = Gimp.ProcedureSensitivityMask
        procedure.set_sensitivity_mask(can.DRAWABLE | can.DRAWABLES)
        procedure.set_menu_label(f"_{chosen.title}...")
        procedure.add_menu_path("<Image>/Filters/Spritewright")
        procedure.set_documentation(chosen.summary, f"As spritewright {chosen.command}.", name)
        procedure.set_attribution("Spritewright", "MIT licence", "")
        for argument, label in with_mnemonics(arguments.all):
            argument.register(procedure, label)
        procedure.add_image_return_value(
            "result",
            "Result",
            "The image that holds the result",
            False,
            GObject.ParamFlags.READWRITE,
        )
        return procedure


def main() -> None:
    Gimp.main(Spritewright.__gtype__, sys.argv)


def _run(
    procedure: Any,
    mode: Any,
    image: Any,
    drawables: list[Any],
    config: Any,
    registered: tuple[Arguments, Installation],
) -> Any:
    arguments, installation = registered
    title, status = FILTERS[procedure.get_name()].title, Gimp.PDBStatusType
    is_asking = mode == Gimp.RunMode.INTERACTIVE
    is_script = mode == Gimp.RunMode.NONINTERACTIVE
    Gegl.init(None)
    if arguments.has_reference and not is_script and not reference.chosen(config):
        guess = reference.likeliest(image, drawables) if is_asking else None
        reference.choose(config, reference.last_used() or guess)
    try:
        with Worker(sandbox.through_flatpak(installation)) as worker:
            if is_asking:
                from .dialog import ask

                if not ask(procedure, title, config, arguments, image, drawables, worker):
                    return procedure.new_return_values(status.CANCEL, GLib.Error())
            settings = arguments.settings(config)
            results = _compute(plan(image, drawables, settings), worker, title, is_asking)
    except (WorkerError, Refusal) as error:
        return procedure.new_return_values(status.EXECUTION_ERROR, GLib.Error(str(error)))
    # Only now does the image change: GIMP's Cancel button kills the plug-in where it stands.
    holder = write(image, results, settings)
    if settings.reference and not is_script:
        reference.store_choice(config)
    if settings.output == NEW_IMAGE and not is_script:
        Gimp.Display.new(holder)
    Gimp.displays_flush()
    values = procedure.new_return_values(status.SUCCESS, GLib.Error())
    values.remove(1)
    values.insert(1, GObject.Value(Gimp.Image, holder))
    return values


def _compute(tasks: list[Task], worker: Worker, title: str, was_previewed: bool) -> list[Result]:
    Gimp.progress_init(title)
    results: list[Result] = []
    for done, task in enumerate(tasks):

        def progress(share: float, done: int = done) -> None:
            Gimp.progress_update((done + share) / len(tasks))

        replies = task.send(worker, remember=was_previewed).replies(progress)
        results += (task.result(*each) for each in zip(task.drawables, replies, strict=True))
    return results
