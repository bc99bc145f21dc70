"""Lets a network pad its convolutions to a few sizes, as each new one costs CUDA about 20 ms."""

import copy

import numpy as np
import onnx
from onnx import helper, numpy_helper

from spritewright.models.devices import STEP

_PADDING = """
    pad_sides = Shape <start = 2> (unpadded)
    pad_opposite = Neg (pad_sides)
    pad_extra = Mod (pad_opposite, step)
    pad_none = Constant <value = int64[6] {0, 0, 0, 0, 0, 0}> ()
    pad_amounts = Concat <axis = 0> (pad_none, pad_extra)
    padded = Pad (unpadded, pad_amounts)
    pad_ones = Constant <value = int64[2] {1, 1}> ()
    pad_shape = Concat <axis = 0> (pad_ones, pad_sides)
    pad_picture = ConstantOfShape <value = float[1] {1}> (pad_shape)
    inside = Pad (pad_picture, pad_amounts)
    pad_starts = Constant <value = int64[2] {0, 0}> ()
    pad_axes = Constant <value = int64[2] {2, 3}> ()
"""


def with_padding(model: onnx.ModelProto) -> onnx.ModelProto:
    """A copy with the optional input `STEP`. No cell changes: convolutions see zeros beyond."""
    model = copy.deepcopy(model)
    graph = model.graph
    first, *others = (node for node in graph.node if node.op_type == "Conv")
    start, end = first.input[0], [node for node in graph.node if node.op_type == "Relu"][-1]
    nodes = []
    for node in graph.node:
        before, own, after = list[onnx.NodeProto](), copy.deepcopy(node), list[onnx.NodeProto]()
        if start in node.output:
            padding = onnx.parser.parse_graph(f"padding () => () {{{_PADDING}}}").node
            after = [*padding, helper.make_node("Identity", ["padded"], [start])]
            own.output[0] = "unpadded"
        elif node in others:
            masked = f"{own.output[0]}.inside"
            before = [helper.make_node("Mul", [own.input[0], "inside"], [masked])]
            own.input[0] = masked
        elif node == end:
            crop = ["uncropped", "pad_starts", "pad_sides", "pad_axes"]
            after, own.output[0] = [helper.make_node("Slice", crop, [own.output[0]])], "uncropped"
        nodes += [*before, own, *after]
    del graph.node[:], graph.value_info[:]
    graph.node.extend(nodes)
    graph.input.append(helper.make_tensor_value_info(STEP, onnx.TensorProto.INT64, [1]))
    graph.initializer.append(numpy_helper.from_array(np.ones(1, np.int64), STEP))
    return model
