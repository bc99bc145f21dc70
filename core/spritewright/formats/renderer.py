"""Runs the SVG renderer, which ends its whole process when it runs out of memory."""

import json
import subprocess
import sys
from typing import Any

from spritewright.errors import SpritewrightError

_SAFE_PIXELS = 2**24
"""A larger page is drawn in a process of its own, whose start is by then a small cost."""
_REFUSED = 65
_PROGRAM = f"""
import json, sys, resvg_py
try:
    sys.stdout.buffer.write(resvg_py.svg_to_bytes(**json.load(sys.stdin)))
except ValueError as error:
    sys.stdout.buffer.write(str(error).encode())
    sys.exit({_REFUSED})
"""


def render_png(markup: str, width: int, height: int, settings: dict[str, Any]) -> bytes:
    """`markup` is of that size, and `settings` are keywords for `svg_to_bytes`."""
    if width * height <= _SAFE_PIXELS:
        import resvg_py

        return resvg_py.svg_to_bytes(markup, **settings)
    request = json.dumps(settings | {"svg_string": markup}).encode()
    # -P keeps the current folder's files from being imported.
    command = [sys.executable, "-P", "-c", _PROGRAM]
    run = subprocess.run(command, input=request, capture_output=True, check=False)
    if run.returncode == _REFUSED:
        raise ValueError(run.stdout.decode())
    if run.returncode:
        raise SpritewrightError(
            f"{width}x{height} is too large for this computer's memory; "
            "give a size, or make the page smaller"
        )
    return run.stdout
