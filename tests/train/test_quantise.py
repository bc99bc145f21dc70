"""The shipped pixelizer's network in 8 bits."""

import numpy as np
import onnx
import pytest
from onnx import helper

from spritewright.models.devices import open_on_cpu
from spritewright.models.manifest import INT8_NETWORK, SHIPPED, Manifest

FOLDER = SHIPPED / "pixelize"
CODES = Manifest.read(FOLDER).codes


@pytest.mark.parametrize("code", CODES.values(), ids=list(CODES))
def test_no_two_neighbouring_weights_can_saturate_16_bits(code):
    model = onnx.load(FOLDER / INT8_NETWORK, load_external_data=False)
    types = {constant.name: constant.data_type for constant in model.graph.initializer}
    rounded = [node for node in model.graph.node if node.op_type == "QuantizeLinear"]
    names = [node.output[0] for node in rounded if types[node.input[2]] == onnx.TensorProto.INT8]
    model.graph.output.extend(map(helper.make_empty_tensor_value_info, names))
    session = open_on_cpu(model.SerializeToString(), code, threads=1)
    filters = np.stack(session.run(names, {"input": np.zeros((1, 2, 2, 18, 4), np.uint8)}))
    pairs = filters[:, :, ::2].astype(int) + filters[:, :, 1::2]
    assert 64 < np.abs(pairs).max() <= 32767 // 255
