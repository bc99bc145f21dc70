"""Finds subcommands without loading them, and turns their failures into one line each."""

import atexit
import gc
import io
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pkgutil import resolve_name
from typing import Any

import click

from spritewright import cures
from spritewright.errors import OptionError, SpritewrightError

_BUILT_IN = {
    "pixelize": "spritewright.cli.pixelize:pixelize",
    "snap": "spritewright.cli.snap:snap",
    "depixelize": "spritewright.cli.transforms:depixelize",
    "dealias": "spritewright.cli.transforms:dealias",
    "sketch": "spritewright.cli.transforms:sketch",
    "colorize": "spritewright.cli.transforms:colorize",
    "palette": "spritewright.cli.palette:palette",
    "doctor": "spritewright.cli.doctor:doctor",
    "install": "spritewright.hosts.commands:install",
    "uninstall": "spritewright.hosts.commands:uninstall",
    "worker": "spritewright.worker.command:worker",
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_BUILT_IN | added_by_packages("spritewright.commands"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        target = _BUILT_IN.get(cmd_name) or added_by_packages("spritewright.commands").get(cmd_name)
        command: click.Command | None = resolve_name(target) if target else None
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _one_line_errors():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _one_line_errors(), _as_a_program():
            return super().invoke(ctx)


def added_by_packages(group: str) -> dict[str, str]:
    """Each entry point's name and `module:object`. Searching is slow, so it is done on demand."""
    from importlib.metadata import entry_points

    return dict(sorted((entry.name, entry.value) for entry in entry_points(group=group)))


class _Failure(click.ClickException):
    pass


class _WrongUsage(click.ClickException):
    exit_code = 2


@contextmanager
def _one_line_errors() -> Iterator[None]:
    try:
        yield
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        hint = f" See '{error.ctx.command_path} --help'." if error.ctx else ""
        raise _WrongUsage(" ".join(error.format_message().split()) + hint) from error
    except OptionError as error:
        raise _WrongUsage(str(error)) from error
    except SpritewrightError as error:
        raise _Failure(str(error)) from error
    except ImportError as error:
        raise _Failure(cures.broken_library(error)) from error


@contextmanager
def _as_a_program() -> Iterator[None]:
    """Decoders keep their remarks to themselves, and a `kill` still removes unfinished files."""
    from spritewright.batch.decoders import hush_decoders
    from spritewright.batch.process import tune_process

    tune_process()
    if isinstance(sys.stdout, io.TextIOWrapper):  # Its encoding may lack a file name's letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    atexit.register(gc.freeze)  # A last collection would take a tenth of a short run.
    previous = signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        with warnings.catch_warnings():
            hush_decoders()
            yield
    finally:
        signal.signal(signal.SIGTERM, previous)
