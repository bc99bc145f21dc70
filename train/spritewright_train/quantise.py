"""Rewrites a compact pixelizer's modulated convolutions in 8 bits, for a CPU's sake.

The graph only says where to round: ONNX Runtime fuses that into its integer kernels. The first and
last layers and the mixing of colours stay in floating point, so flat colour stays exact.
"""

import copy
import functools
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from spritewright.arrays import Floats
from spritewright.models.devices import CODE, open_on_cpu
from spritewright_train.data.art import ArtFolders
from spritewright_train.data.pairs.drawing import make_pair

_SCENES = 8  # for each code
_CLIPPED = 1e-5
"""The share of a layer's values that may lie beyond its range, so that the rest get finer steps."""


def quantise(model: onnx.ModelProto, codes: Iterable[list[float]]) -> onnx.ModelProto:
    """A copy of `model`, with its ranges measured on generated scenes under each of `codes`."""
    model = copy.deepcopy(model)
    graph = model.graph
    convolutions = _modulated(graph)
    layers = _layers(graph, convolutions)
    filters = [node.input[1] for node in convolutions]
    trials = [(code, {"input": _scenes(seed)}) for seed, code in enumerate(codes)]
    values = measure(model, [*layers, *filters], trials)
    for name in layers:
        signed = bool(values[name].min() < 0)
        _round(graph, name, np.float32(layer_step(values[name])), np.uint8(128 * signed))
    for name in filters:
        steps = filter_steps(values[name])
        _round(graph, name, steps, np.zeros(len(steps), np.int8))
    _glance_in_integers(graph)
    return model


def _glance_in_integers(graph: onnx.GraphProto) -> None:
    """The first product is of bytes and small whole numbers, so this changes no result."""
    cast = next(node for node in graph.node if node.op_type == "Cast")
    product = next(node for node in graph.node if cast.output[0] in node.input)
    weights = next(each for each in graph.initializer if each.name == product.input[1])
    weights.CopyFrom(
        numpy_helper.from_array(numpy_helper.to_array(weights).astype("i1"), weights.name)
    )
    whole = helper.make_node("MatMulInteger", [cast.input[0], weights.name], cast.output)
    product.CopyFrom(
        helper.make_node("Cast", cast.output, product.output, to=onnx.TensorProto.FLOAT)
    )
    cast.CopyFrom(whole)
    del graph.value_info[:]


def layer_step(values: Floats) -> float:
    """What one level stands for, in a layer that has been seen to take these `values`."""
    reach = max(float(np.quantile(np.abs(values), 1 - _CLIPPED)), 1e-6)
    return reach / (127 if values.min() < 0 else 255)


def _modulated(graph: onnx.GraphProto) -> list[onnx.NodeProto]:
    """The convolutions whose weights are worked out from the code."""
    fixed = {constant.name for constant in graph.initializer} - {CODE}
    for node in graph.node:
        if fixed.issuperset(node.input):
            fixed.update(node.output)
    return [node for node in graph.node if node.op_type == "Conv" and node.input[1] not in fixed]


def _layers(graph: onnx.GraphProto, convolutions: list[onnx.NodeProto]) -> list[str]:
    """What goes into each convolution, and what comes out of it and of its residual sum."""
    results = {node.output[0] for node in convolutions}
    results |= {n.output[0] for n in graph.node if n.op_type == "Add" and results & {*n.input}}
    rectified = {node.input[0]: node.output[0] for node in graph.node if node.op_type == "Relu"}
    sources = {node.input[0] for node in convolutions}
    return sorted(sources | {rectified.get(name, name) for name in results})


def measure(
    model: onnx.ModelProto,
    names: list[str],
    trials: Iterable[tuple[list[float] | None, dict[str, NDArray[Any]]]],
    join: Callable[[Any], Floats] = np.stack,
) -> dict[str, Floats]:
    """The named tensors' values, joined over the `trials`: each a code, and inputs."""
    probed = copy.deepcopy(model)
    probed.graph.output.extend(map(helper.make_empty_tensor_value_info, names))
    network = probed.SerializeToString()
    runs = [open_on_cpu(network, code, threads=1).run(names, inputs) for code, inputs in trials]
    return dict(zip(names, map(join, zip(*runs, strict=True)), strict=True))


@functools.cache
def _scenes(seed: int) -> NDArray[np.uint8]:
    return np.stack([make_pair(ArtFolders(()), 0, seed, n)["samples"] for n in range(_SCENES)])


def filter_steps(filters: Floats) -> Floats:
    """One step for each output of (codes, outputs, inputs, 3, 3).

    Without VNNI, x86 adds the products of two neighbouring inputs in 16 bits, and saturates. That
    cannot happen while their weights add up to 128 at most.
    """
    odd = filters.shape[2] % 2  # then the pairs straddle the kernel's places
    pairs = 2 * filters if odd else filters[:, :, ::2] + filters[:, :, 1::2]
    largest = np.maximum(*(np.abs(each).max(axis=(0, 2, 3, 4)) for each in (filters, pairs)))
    return np.asarray(np.maximum(largest, 1e-9) / 127, np.float32)


def _round(graph: onnx.GraphProto, name: str, step: Any, zero: Any) -> None:
    """Makes the tensor `name` pass through whole numbers of `step`."""
    index = next(index for index, node in enumerate(graph.node) if name in node.output)
    exact, whole = f"{name}.exact", f"{name}.whole"
    graph.node[index].output[0] = exact
    if graph.node[index].op_type == "Relu":  # rounding clips at 0 too, and fuses more surely
        graph.node[index].op_type = "Identity"
    rule = {f"{name}.step": step, f"{name}.zero": zero}
    graph.initializer.extend(numpy_helper.from_array(np.asarray(v), k) for k, v in rule.items())
    graph.node.insert(
        index + 1, helper.make_node("QuantizeLinear", [exact, *rule], [whole], axis=0)
    )
    graph.node.insert(
        index + 2, helper.make_node("DequantizeLinear", [whole, *rule], [name], axis=0)
    )
