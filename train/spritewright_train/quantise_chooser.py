"""Rewrites the chooser's convolutions in 8 bits. Each is a gathering along links and a product.

Rounded before it, the gathering moves a quarter of the bytes.
"""

import copy

import numpy as np
import onnx
from onnx import helper, numpy_helper

from spritewright_train.data.crowded import crowd_inputs, drawn_faces
from spritewright_train.quantise import filter_steps, layer_step, measure

_RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
_FACES = 24  # windows on which the ranges are measured


def quantise_chooser(model: onnx.ModelProto) -> onnx.ModelProto:
    """A copy of `model`, with its ranges measured on generated faces."""
    model = copy.deepcopy(model)
    graph = model.graph
    convolutions = _convolutions(graph)
    faces = [drawn_faces(np.random.default_rng(n), "")["window"] for n in range(_FACES)]
    trials = [
        (None, each._asdict()) for face in faces if (each := crowd_inputs(face, 1)).free.any()
    ]
    values = measure(model, [gather.input[0] for gather, _ in convolutions], trials, np.concatenate)
    replaced = {}
    for gather, product in convolutions:
        step = layer_step(values[gather.input[0]])
        replaced[gather.output[0]] = _rounded_gathering(graph, gather, step)
        replaced[product.output[0]] = _whole_product(graph, product, step)
    nodes = [new for old in graph.node for new in replaced.get(old.output[0], [copy.copy(old)])]
    used = {name for node in nodes for name in node.input}
    constants = [copy.copy(each) for each in graph.initializer if each.name in used]
    del graph.node[:], graph.initializer[:], graph.value_info[:]
    graph.node.extend(nodes)
    graph.initializer.extend(constants)
    model.opset_import.append(helper.make_opsetid(_RUNTIME, 1))
    return model


def _convolutions(graph: onnx.GraphProto) -> list[tuple[onnx.NodeProto, onnx.NodeProto]]:
    """Each Gather along the links, and the Gemm that takes its result by way of a Reshape."""
    takers = {node.input[0]: node for node in graph.node if node.input}
    found = []
    for gather in (node for node in graph.node if node.op_type == "Gather"):
        reshape = takers.get(gather.output[0], gather)
        product = takers.get(reshape.output[0], gather)
        if (reshape.op_type, product.op_type) == ("Reshape", "Gemm"):
            found.append((gather, product))
    return found


def _rounded_gathering(
    graph: onnx.GraphProto, gather: onnx.NodeProto, step: float
) -> list[onnx.NodeProto]:
    (rows, links), name = gather.input, gather.output[0]
    graph.initializer.append(numpy_helper.from_array(np.array(step, np.float32), f"{name}.step"))
    return [
        helper.make_node("QuantizeLinear", [rows, f"{name}.step"], [f"{name}.whole"]),
        helper.make_node("Gather", [f"{name}.whole", links], [name]),
    ]


def _whole_product(
    graph: onnx.GraphProto, product: onnx.NodeProto, step: float
) -> list[onnx.NodeProto]:
    (features, weights, bias), name = product.input, product.output[0]
    filters = next(numpy_helper.to_array(c) for c in graph.initializer if c.name == weights)
    steps = filter_steps(filters[None, ..., None, None])
    whole = np.round(filters.T / steps).astype(np.int8)
    constants = {
        f"{name}.filters": whole,
        f"{name}.input_step": np.float32(step),
        f"{name}.steps": steps,
    }
    graph.initializer.extend(
        numpy_helper.from_array(np.asarray(v), k) for k, v in constants.items()
    )
    inputs = [features, *constants, "", "", bias]
    return [helper.make_node("MatMulIntegerToFloat", inputs, [name], domain=_RUNTIME)]
