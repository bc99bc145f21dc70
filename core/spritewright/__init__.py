"""Turns illustrations, renders and sketches into real pixel art."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from spritewright.errors import ModelError, OptionError, SpritewrightError

if TYPE_CHECKING:
    from spritewright.api import pixelize, pixelize_frames
    from spritewright.restore.public import dealias, depixelize
    from spritewright.sketching.public import colorize, sketch

# ONNX Runtime reports to Microsoft unless this is set before it loads. Here it precedes every
# import of it, those that PyTorch makes in training too, and child processes inherit it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__all__ = [
    "ModelError",
    "OptionError",
    "SpritewrightError",
    "colorize",
    "dealias",
    "depixelize",
    "pixelize",
    "pixelize_frames",
    "sketch",
]

# Loaded on first use, so that the command's help and the hosts' installers need no numpy.
_MODULES = {
    "colorize": "sketching.public",
    "dealias": "restore.public",
    "depixelize": "restore.public",
    "pixelize": "api",
    "pixelize_frames": "api",
    "sketch": "sketching.public",
}

if not TYPE_CHECKING:  # Or a type checker would accept any misspelt name.

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("importlib.metadata").version(__name__)
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
