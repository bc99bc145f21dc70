"""The core's work on every pixel or cell, as ONNX graphs that run on the CPU and on CUDA alike.

They have no weights. After changing one, run `python -m spritewright_train.graphs`.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import onnx
import torch
from torch import Tensor, nn

from spritewright_train.graphs.nearest_colors import NearestColors
from spritewright_train.graphs.sampling import Averages, Readings
from spritewright_train.tracing import trace


class Graph(NamedTuple):
    module: nn.Module
    inputs: Mapping[str, tuple[Tensor, tuple[int, ...]]]
    """An example of each, and which of its axes may vary."""
    outputs: tuple[str, ...] = ("output",)


def graphs() -> dict[str, Graph]:
    rng = torch.Generator().manual_seed(0)

    def below(limit: int, *shape: int) -> Tensor:
        return torch.randint(limit, shape, generator=rng)

    def shares(*shape: int) -> Tensor:
        return torch.rand(shape, generator=rng).softmax(-1)

    taps = {
        "image": (below(256, 31, 37, 4).byte(), (0, 1)),
        "rows": (below(31, 20, 3), (0, 1)),
        "row_shares": (shares(20, 1, 3), (0, 2)),
        "columns": (below(37, 28, 2), (0, 1)),
        "column_shares": (shares(28, 1, 2), (0, 2)),
    }
    members = {"down": (below(31, 6, 5), (0, 1)), "across": (below(37, 9, 7), (0, 1))}
    colors = {
        "colors": (below(256, 50, 4).byte(), (0,)),
        "palette": (below(256, 7, 4).byte(), (0,)),
    }
    return {
        "averages": Graph(Averages(is_opaque=False), taps),
        "opaque_averages": Graph(Averages(is_opaque=True), taps),
        "readings": Graph(Readings(), {**taps, **members}, ("samples", "means", "peak_alpha")),
        "nearest_colors": Graph(NearestColors(), colors),
    }


def write_graphs(folder: Path) -> None:
    for name, graph in graphs().items():
        examples = {each: example for each, (example, _) in graph.inputs.items()}
        model = trace(
            graph.module, examples, [axes for _, axes in graph.inputs.values()], graph.outputs
        )
        del model.graph.value_info[:]
        onnx.save(model, folder / f"{name}.onnx")
