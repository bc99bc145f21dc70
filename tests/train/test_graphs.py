"""The core's graphs without weights, which the training package writes."""

import numpy as np
import pytest
import torch

from spritewright.models.graph_runner import GRAPHS, run_graph
from spritewright_train.graphs import graphs, write_graphs

DESCRIBED = graphs()


@pytest.mark.parametrize("name", DESCRIBED)
def test_a_shipped_graph_does_what_its_source_describes(name):
    module, inputs, outputs = DESCRIBED[name]
    examples = {each: example for each, (example, _) in inputs.items()}
    expected = module(*examples.values())
    found = run_graph(name, "cpu", **{each: given.numpy() for each, given in examples.items()})
    for own, other in zip(found, expected if len(outputs) > 1 else [expected], strict=True):
        assert own.shape == other.shape
        assert (torch.from_numpy(own) == other).float().mean() > 0.999


def test_the_graphs_can_be_written_again_and_name_no_path(tmp_path):
    write_graphs(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {path.name for path in GRAPHS.iterdir()}
    paths = [*tmp_path.iterdir(), *GRAPHS.iterdir()]
    assert not np.any([b"spritewright_train/" in path.read_bytes() for path in paths])
