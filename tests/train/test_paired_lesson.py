import json

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from spritewright.errors import SpritewrightError
from spritewright.formats.svg import read_svg
from spritewright.grid.axes import Axis, Grid
from spritewright.grid.samples import sample_cells
from spritewright.models.manifest import SHIPPED
from spritewright_train.networks.colors import to_rgba
from spritewright_train.networks.modulated import ModulatedConv
from spritewright_train.runs import Run

SMALL = {"steps": 100, "pairs": 12, "width": 16, "blocks": 1}


@pytest.fixture(scope="module")
def run(fit):
    return fit("paired", "paired-whole", **SMALL)


@pytest.fixture(scope="module")
def samples(repository):
    knight = read_svg(repository / "examples/knight.svg").draw((200, 200))
    return sample_cells(knight, Grid(Axis(50, 4), Axis(45, 4)))[None]


def share_alike(first, second):
    return (np.abs(first.astype(int) - second).max(axis=-1) <= 1).mean()


def test_the_loss_falls_and_the_run_keeps_curves_and_sheets(run):
    early, late = EventAccumulator(str(run / "curves")).Reload().Scalars("paired")
    assert late.value < early.value
    assert len(list(run.glob("sheets/*.png"))) == 2


def test_a_paused_run_resumes_to_the_same_weights(run, fit):
    paused = fit("paired", "paired-paused", "--stop-at=37", **SMALL)
    assert (paused / "weights.safetensors").read_bytes() != (
        run / "weights.safetensors"
    ).read_bytes()
    fit("paired", "paired-paused", **SMALL)
    assert (paused / "weights.safetensors").read_bytes() == (
        run / "weights.safetensors"
    ).read_bytes()


@pytest.mark.parametrize(
    ("change", "words"),
    [({"seed": 1}, "other settings"), ({"colour": 1}, "the settings are"), ({"rate": "x"}, "like")],
)
def test_wrong_settings_are_named_and_the_run_is_left_alone(run, fit, change, words):
    before = (run / "settings.json").read_bytes()
    with pytest.raises(SpritewrightError, match=words):
        fit("paired", "paired-whole", **SMALL | change)
    assert (run / "settings.json").read_bytes() == before


def test_onnx_runtime_agrees_with_pytorch_under_each_code(run, train, samples, in_float, tmp_path):
    train("export", run, "-o", tmp_path)
    lesson, model = Run(run).lesson(), in_float(tmp_path)
    for cell, code in enumerate(lesson.codes.detach(), 2):
        expected = to_rgba(lesson.i2p(torch.from_numpy(samples), code).chosen()).numpy()
        assert share_alike(model.run(samples, cell), expected) >= 0.999
    assert (model.run(samples, 2) != model.run(samples, 8)).any()
    for path in tmp_path.iterdir():
        assert b"spritewright_train/" not in path.read_bytes()
    assert "pixel_art" not in json.loads((tmp_path / "manifest.json").read_text())["recipe"]


def test_the_published_weights_are_the_shipped_pixelizer(repository, samples, in_float):
    product = Run(repository / "train/weights/pixelize").lesson().products()["pixelize"]
    expected = product.network(torch.from_numpy(samples), torch.tensor(product.manifest.codes["4"]))
    shipped = in_float(SHIPPED / "pixelize").run(samples, 4)
    assert share_alike(shipped, expected.numpy()) >= 0.999


def test_modulation_is_eq_1_for_one_code_and_for_one_each():
    torch.manual_seed(0)
    conv, features, codes = ModulatedConv(4), torch.randn(2, 4, 5, 5), torch.randn(2, 4)
    for index, code in enumerate(codes):
        weight = conv.filters.view(4, 4, 3, 3) * code[:, None, None]
        weight = weight / weight.square().sum((1, 2, 3), keepdim=True).sqrt()
        expected = torch.nn.functional.conv2d(features, weight, padding=1)[index]
        assert torch.allclose(conv(features, 3 * code)[index], expected, atol=1e-5)
        assert torch.allclose(conv(features, codes)[index], expected, atol=1e-5)


def test_a_run_from_before_a_setting_existed_still_resumes(fit):
    paused = fit("paired", "paired-older", "--stop-at", 1, **SMALL | {"steps": 2})
    record = json.loads((paused / "settings.json").read_text())
    del record["settings"]["real_share"]
    (paused / "settings.json").write_text(json.dumps(record))
    before = (paused / "weights.safetensors").read_bytes()
    fit("paired", "paired-older", **SMALL | {"steps": 2})
    assert (paused / "weights.safetensors").read_bytes() != before
