"""Every option, declared once. Flags, TOML keys, hosts' controls and the reference come from here.

Nothing in this package imports numpy, so the command can print its help without loading it.
"""

from spritewright.options.base import Option, Options
from spritewright.options.description import COMMANDS, describe
from spritewright.options.network import DealiasOptions, DepixelizeOptions, NetworkOptions
from spritewright.options.pixelize import PixelizeOptions
from spritewright.options.sketch import ColorizeOptions, SketchOptions
from spritewright.options.snap import SnapOptions

__all__ = [
    "COMMANDS",
    "ColorizeOptions",
    "DealiasOptions",
    "DepixelizeOptions",
    "NetworkOptions",
    "Option",
    "Options",
    "PixelizeOptions",
    "SketchOptions",
    "SnapOptions",
    "describe",
]
