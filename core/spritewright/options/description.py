"""The declaration as JSON, from which hosts build their controls before any worker runs."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from spritewright.options.base import Option, Options, plain
from spritewright.options.network import DealiasOptions, DepixelizeOptions
from spritewright.options.pixelize import PixelizeOptions
from spritewright.options.sketch import ColorizeOptions, SketchOptions
from spritewright.options.snap import SnapOptions

FORMAT_VERSION = 1

COMMANDS: Mapping[str, type[Options]] = {
    "pixelize": PixelizeOptions,
    "snap": SnapOptions,
    "depixelize": DepixelizeOptions,
    "dealias": DealiasOptions,
    "sketch": SketchOptions,
    "colorize": ColorizeOptions,
}


def describe() -> dict[str, Any]:
    """Every command's options, ready for `json.dump`. docs/options.md explains the fields."""
    commands = {
        command: {
            "options": [_describe(option) for option in options.declared()],
            "rivals": plain(options.rivals),
            "partners": plain(options.partners),
        }
        for command, options in COMMANDS.items()
    }
    return {"format_version": FORMAT_VERSION, "commands": commands}


def _describe(option: Option) -> dict[str, Any]:
    fields = asdict(option)
    limits = fields.pop("kind")
    merged = fields | {"kind": option.kind.name} | limits
    return {key: plain(value) for key, value in merged.items()}
