import hashlib
import json
import shutil
from functools import partial

import numpy as np
import pytest
from PIL import Image

import spritewright
from spritewright.errors import ModelError
from spritewright.grid.cell_size import cell_size_odds
from spritewright.models.devices import cuda_is_listed
from spritewright.models.manifest import SHIPPED
from spritewright.models.runtime import load_model

PICTURE = np.random.default_rng(0).integers(0, 256, (40, 40, 3), np.uint8)
HAS_CUDA = cuda_is_listed()


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED / "pixelize", tmp_path / "my model")


def edit(folder, **fields):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def as_format_1(folder):
    """Which has no network in 8 bits."""
    (folder / "network-int8.onnx").unlink()
    fields = json.loads((folder / "manifest.json").read_text())
    del fields["int8_sha256"]
    (folder / "manifest.json").write_text(json.dumps(fields | {"format": 1}))
    return folder


def drawn(source, **options):
    return np.array(spritewright.pixelize(source, colors="all", **options).convert("RGBA"), int)


def swap_in(folder, network):
    (folder / "network.onnx").write_bytes(network)
    edit(folder, sha256=hashlib.sha256(network).hexdigest(), int8_sha256=None)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (shutil.rmtree, "not a model folder"),
        (lambda f: (f / "manifest.json").write_text('{"format": 1, "ta'), "is damaged"),
        (lambda f: (f / "manifest.json").write_text("[]"), "is damaged"),
        (lambda f: (f / "network.onnx").unlink(), "network.onnx"),
        (lambda f: (f / "network.onnx").write_bytes(b"half"), "SHA-256"),
        (lambda f: (f / "network-int8.onnx").write_bytes(b"half"), "int8.onnx is damaged"),
        (lambda f: swap_in(f, b"not a network"), "cannot load"),
        (lambda f: swap_in(f, (SHIPPED / "dealias/network.onnx").read_bytes()), "cannot load"),
        (lambda f: edit(f, format=99), "newer Spritewright"),
        (lambda f: edit(f, halo="wide"), "halo"),
        (lambda f: edit(f, codes={"4": [1.0]}), "cannot load"),
        (lambda f: edit(f, codes={}), "cannot load"),
        (lambda f: edit(f, task="dealias"), "name one for pixelize"),
    ],
)
def test_a_damaged_model_gets_one_line_that_names_it(folder, damage, words, capfd):
    damage(folder)
    with pytest.raises(ModelError, match=words) as caught:
        spritewright.pixelize(PICTURE, model=folder, device="cpu")
    assert "my model" in str(caught.value)
    assert "\n" not in str(caught.value)
    assert capfd.readouterr() == ("", "")


def test_a_model_loads_once_until_it_is_exported_again(folder):
    first = load_model("pixelize", folder, "cpu")
    assert load_model("pixelize", folder, "cpu") is first
    edit(folder, licence="CC0-1.0")
    assert load_model("pixelize", folder, "cpu").manifest.licence == "CC0-1.0"


def test_format_1_opens_and_draws_much_as_8_bits_do(folder, repository):
    source = repository / "examples/lighthouse.svg"
    gaps = np.abs(drawn(source, model=as_format_1(folder)) - drawn(source, device="cpu"))
    assert gaps.any()
    assert (gaps.max(axis=-1) <= 8).mean() > 0.99


@pytest.mark.parametrize(("cell", "name"), [(1.2, "2"), (3.4, "3"), (6.6, "7"), (32, "8")])
def test_a_cell_size_takes_the_nearest_code(cell, name):
    assert load_model("pixelize", None, "cpu").manifest.code_name(cell) == name


def test_the_shipped_models_fit_in_16_mb():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*.*")) <= 16e6


@pytest.mark.skipif(HAS_CUDA, reason="this ONNX Runtime has CUDA")
def test_without_cuda_auto_takes_the_cpu_and_cuda_fails():
    assert load_model("pixelize", None, "auto").device == "cpu"
    with pytest.raises(ModelError, match="onnxruntime-gpu"):
        spritewright.pixelize(PICTURE, device="cuda")


@pytest.mark.cuda
@pytest.mark.skipif(not HAS_CUDA, reason="this ONNX Runtime has no CUDA provider")
def test_cuda_draws_what_the_cpu_does_in_floating_point(folder, repository):
    source = repository / "examples/knight.svg"
    on_cpu = drawn(source, device="cpu", model=as_format_1(folder))
    assert (np.abs(on_cpu - drawn(source, device="cuda")).max(axis=-1) <= 1).mean() > 0.998


@pytest.mark.cuda
@pytest.mark.skipif(not HAS_CUDA, reason="this ONNX Runtime has no CUDA provider")
@pytest.mark.parametrize("is_calm", [False, True])
def test_cuda_paints_as_the_cpu_does_even_with_no_busy_cell(folder, repository, is_calm):
    ramp = Image.linear_gradient("L")
    convert = partial(
        spritewright.pixelize, ramp if is_calm else repository / "examples/knight.svg"
    )
    arts = convert(device="cpu", model=as_format_1(folder)), convert(device="cuda")
    on_cpu, on_cuda = (np.array(art.convert("RGBA"), int) for art in arts)
    assert (np.abs(on_cpu - on_cuda).max(axis=-1) <= 2).mean() > 0.99


@pytest.mark.cuda
@pytest.mark.skipif(not HAS_CUDA, reason="this ONNX Runtime has no CUDA provider")
@pytest.mark.parametrize("task", ["cell-size", "dealias", "depixelize", "sketch", "colorize"])
def test_the_other_tasks_give_on_cuda_what_they_do_on_the_cpu(task, repository):
    knight = repository / "examples/knight.svg"
    art = spritewright.pixelize(knight, cell=8, device="cpu").convert("RGBA")

    def run(device):
        if task == "cell-size":
            return 255 * cell_size_odds(np.array(art), load_model(task, None, device))
        source = spritewright.sketch(knight, device="cpu") if task == "colorize" else art
        options = {"reference": knight} if task == "colorize" else {}
        return np.array(getattr(spritewright, task)(source, device=device, **options), int)

    assert (np.abs(run("cpu") - run("cuda")) <= 2).mean() > 0.99
