"""Runs the ONNX graphs that have no weights. `spritewright_train.graphs` writes them."""

import functools
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from spritewright.errors import SpritewrightError
from spritewright.models.devices import open_on_cpu, open_on_cuda, reason_of

GRAPHS = Path(__file__).parent / "graphs"


def run_graph(name: str, device: str, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
    """`device` is "cpu" or "cuda". If the GPU fails, the CPU takes over."""
    try:
        return list(_session(name, device).run(None, inputs))
    except Exception as error:  # ONNX Runtime's errors share no other base
        if device == "cpu":
            raise SpritewrightError(
                f"converting the picture failed ({reason_of(error)})"
            ) from error
        return run_graph(name, "cpu", **inputs)


@functools.cache
def _session(name: str, device: str) -> Any:
    graph = (GRAPHS / f"{name}.onnx").read_bytes()
    on_cuda = open_on_cuda(graph, None, needed=False) if device == "cuda" else None
    return on_cuda or open_on_cpu(graph, None, threads=1)
