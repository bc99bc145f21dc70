"""What the Blender extension adds to a rendered frame, beside the core's own time for it."""

import json
import os
import shutil
import subprocess
from functools import partial
from pathlib import Path

from benchmarks.bench import ROOT, Bench, Cost, Unavailable, names_of, row, table, warm
from spritewright.formats.read import read_image
from spritewright.options import PixelizeOptions
from spritewright.pixelizer import Pixelizer
from spritewright_blender.installer import build_zip

_FULL_HD = 1920, 1080


def blender(bench: Bench) -> None:
    folder, pixelizer = (
        bench.new_folder(),
        Pixelizer(PixelizeOptions.parse({"device": bench.device})),
    )
    shots = [(size, "PNG", 3 if size <= _FULL_HD else 1) for size in (*bench.sizes, _FULL_HD)]
    shots.append((_FULL_HD, "OPEN_EXR", 3))
    (folder / "shots.json").write_text(json.dumps({"device": bench.device, "shots": shots}))
    _render(folder)
    added = json.loads((folder / "seconds.json").read_text())
    columns = "While rendering", "Finishing", "The core alone", "Both, over the core's"
    table("Blender", "Each frame", *columns)
    for index, ((size, file_format, _), seconds) in enumerate(zip(shots, added, strict=True)):
        if file_format == "PNG":  # The OpenEXR shot shows the same as the one before.
            core = warm(partial(pixelizer.still, read_image(min(folder.glob(f"{index}/*.png")))))
        label = f"{names_of([size])[0]}, {file_format.removeprefix('OPEN_')}"
        row(label, *map(Cost, seconds), core, f"{sum(seconds) / core.seconds:.2f}")


def _render(folder: Path) -> None:
    """With the `blender` on PATH, or else that of scripts/install-blender."""
    in_root = [] if shutil.which("blender") else [str(ROOT / "scripts/in-root"), "trixie"]
    environment = os.environ | {"BLENDER_USER_RESOURCES": str(folder)}

    def run(*words: str | Path) -> int:
        command = [*in_root, "blender", *map(str, words)]
        return subprocess.call(command, env=environment, stdout=subprocess.DEVNULL)

    if run("--command", "extension", "install-file", "-r", "user_default", "-e", build_zip(folder)):
        raise Unavailable("Blender did not start; run scripts/install-blender")
    script = ROOT / "benchmarks/in_blender.py"
    assert not run("-b", "--python-exit-code", "1", "--python", script, "--", folder)
