"""Tells the user what went wrong: in the window, or else on the terminal and by exit status."""

import atexit
import os
import sys
import textwrap
from pathlib import Path
from typing import Any

import bpy

from .client import WorkerError


class Refusal(Exception):
    """The scene or the settings rule the work out. The message gives the cause and the cure."""


EXPECTED = (Refusal, WorkerError, OSError, RuntimeError, ReferenceError)
"""Blender's own errors, such as a full disk or a scene that was undone, are the last two."""

notice: list[str] = []
"""What the panel shows about the last piece of work, if it did not all go well."""


def note_failure(message: str) -> None:
    warn(message)
    if bpy.app.background:
        # Blender exits with 0 after an exception. Exiting now would lose the frames to come.
        atexit.unregister(_exit_in_failure)
        atexit.register(_exit_in_failure)


def fail(message: str) -> None:
    """For a handler, which cannot report as an operator does. Call it on the main thread."""
    note_failure(message)
    if bpy.app.background:
        return

    def draw(menu: Any, _: object) -> None:
        for line in textwrap.wrap(message, 50):
            menu.layout.label(text=line)

    windows: Any = bpy.context.window_manager
    with bpy.context.temp_override(window=windows.windows[-1]):
        windows.popup_menu(draw, title="Spritewright made no pixel art", icon="ERROR")


def warn(message: str) -> None:
    notice[:] = [message]
    print(f"Spritewright: {message}", file=sys.stderr, flush=True)


def kept_files_message(names: list[str]) -> str:
    """Nothing, if no file was kept."""
    files = sorted({Path(name).name for name in names})
    if not files:
        return ""
    listed = ", ".join(files[:4]) + (f" and {len(files) - 4} more" if len(files) > 4 else "")
    return (
        f"Kept {listed}: retouched, or not Spritewright's. "
        "Turn on Replace Retouched Files to write over them."
    )


def _exit_in_failure() -> None:
    sys.stdout.flush()
    os._exit(1)
