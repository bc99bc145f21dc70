"""MDSG beside the line drawing that taught it, warm."""

from functools import partial

import numpy as np
from PIL import Image

import spritewright
from benchmarks.bench import Bench, row, table, warm
from benchmarks.pictures import files
from spritewright_train.data.sketches.key_sketches import key_sketches


def teacher(bench: Bench) -> None:
    table("Sketch and its teacher", "Picture", "`sketch`", "Key sketches", "Against `sketch`")
    for kind, size in ("figure", (512, 512)), ("scene", (1280, 720)):
        image = Image.open(files(bench, kind, size)[0]).convert("RGBA")
        ours = warm(partial(spritewright.sketch, image, device=bench.device))
        slow = warm(partial(key_sketches, np.array(image)))
        row(
            f"{kind.title()}, {size[0]}x{size[1]}", ours, slow, f"{slow.seconds / ours.seconds:.1f}"
        )
