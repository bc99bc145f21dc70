"""The work that a GPU cannot take: a frame's processor time, less that inside ONNX Runtime."""

import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any
from unittest.mock import patch

import onnxruntime

import spritewright
from benchmarks.bench import Bench, row, table
from benchmarks.frame import SIZE
from benchmarks.pictures import scene
from spritewright.models.runtime import Model

_RUNS = 15


def outside(bench: Bench) -> None:
    """The frame takes CUDA's route, whole and sampled by graphs, though they run on the CPU."""
    convert = partial(spritewright.pixelize, scene(bench, SIZE), colors=16, device="cpu")
    table("The frame's work outside the graphs", "16 colours", "Processor time")
    with patch.object(Model, "device", "cuda"):
        for name, call in {
            "Defaults": convert,
            "`simplify=0`": partial(convert, simplify=0),
        }.items():
            row(name, f"{1000 * statistics.median(_outside(call) for _ in range(_RUNS)):.1f} ms")


def _outside(call: Callable[[], object]) -> float:
    run, inside = onnxruntime.InferenceSession.run, list[float]()

    def timed_run(*arguments: Any) -> Any:
        start = time.thread_time()
        result = run(*arguments)
        inside.append(time.thread_time() - start)
        return result

    with patch.object(onnxruntime.InferenceSession, "run", timed_run):
        start = time.process_time()
        call()
        return time.process_time() - start - sum(inside)
