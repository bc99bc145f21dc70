"""What a model is given: named inputs, and pictures of any size."""

import hashlib

import numpy as np
import onnx.parser
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spritewright.errors import SpritewrightError
from spritewright.models.manifest import MANIFEST, NETWORK, Manifest
from spritewright.models.runtime import Model
from spritewright.models.sizes import SizeRule

SUBTRACTION = """
<ir_version: 8, opset_import: ["": 17]>
subtraction (float[n] first, float[n] second) => (float[n] rest) { rest = Sub(first, second) }
"""


def test_several_inputs_go_by_name(tmp_path):
    network = onnx.parser.parse_model(SUBTRACTION).SerializeToString()
    names = dict.fromkeys(["task", "preset", "input", "output"], "test")
    digest = hashlib.sha256(network).hexdigest()
    manifest = Manifest(**names, alpha=True, tileable=False, halo=0, sha256=digest)
    (tmp_path / NETWORK).write_bytes(network)
    (tmp_path / MANIFEST).write_text(manifest.to_json())
    model, one = Model(tmp_path, "cpu"), np.ones(1, np.float32)
    assert model.run({"second": one, "first": 3 * one}) == 2
    with pytest.raises(SpritewrightError, match="second"):
        model.run({"first": one})


@given(st.integers(1, 40), st.integers(1, 40))
def test_padding_meets_the_rule_and_can_be_cropped_off(height, width):
    picture = np.random.default_rng(0).integers(0, 256, (height, width, 4), np.uint8)
    padded, own = SizeRule(multiple=4, smallest=8, margin=2).pad(picture)
    assert all(side % 4 == 0 and side >= 12 for side in padded.shape[:2])
    assert np.array_equal(padded[own], picture)
