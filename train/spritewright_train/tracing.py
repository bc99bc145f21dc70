"""Turns a PyTorch module into an ONNX graph that says nothing of the machine that made it."""

import logging
import warnings
from collections.abc import Mapping, Sequence

import onnx
import torch
from torch import Tensor, nn

_OPSET = 18


def trace(
    network: nn.Module,
    examples: Mapping[str, Tensor],
    free_axes: Sequence[Sequence[int]],
    outputs: Sequence[str] = ("output",),
) -> onnx.ModelProto:
    """`network` takes `examples` in order, and the `free_axes` of each may vary."""
    for talker in ("torch.onnx", "onnxscript"):
        logging.getLogger(talker).setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        program = torch.onnx.export(
            network.eval(),
            tuple(examples.values()),
            input_names=list(examples),
            output_names=list(outputs),
            dynamic_shapes=tuple(
                dict.fromkeys(axes, torch.export.Dim.DYNAMIC) for axes in free_axes
            ),
            opset_version=_OPSET,
            verbose=False,
        )
    assert program is not None
    model: onnx.ModelProto = program.model_proto
    graph = model.graph
    values = *graph.input, *graph.output, *graph.value_info, *graph.initializer
    for part in (graph, *graph.node, *values):
        part.ClearField("metadata_props")  # stack traces, with this machine's paths
    return model
