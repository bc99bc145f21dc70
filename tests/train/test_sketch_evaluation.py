"""`evaluate` on the built-in MDSG and MDTN.

LPIPS and FID read their networks from a Hugging Face cache that is made here, of random weights.
The published VGG is tried too, if this computer's own cache has it.
"""

from pathlib import Path

import numpy as np
import pytest
import torch
from huggingface_hub import constants, try_to_load_from_cache
from PIL import Image
from safetensors.torch import save_file

from spritewright.errors import SpritewrightError
from spritewright_train.data.basic import flattened
from spritewright_train.data.smooth_art import read_smooth
from spritewright_train.evaluation.flicker import flicker
from spritewright_train.evaluation.lpips import Lpips

VGG, INCEPTION, WEIGHTS = "timm/vgg16.tv_in1k", "timm/inception_v3.tv_in1k", "model.safetensors"
WIDTH = 4


def random_kernel(outputs, inputs):
    return torch.nn.init.kaiming_normal_(torch.empty(outputs, inputs, 3, 3))


def random_vgg():
    """Each stage ends as wide as VGG-16's, which LPIPS's channel weights need."""
    ends, weights, inputs = {2: 64, 7: 128, 14: 256, 21: 512, 28: 512}, {}, 3
    for number in (0, 2, 5, 7, 10, 12, 14, 17, 19, 21, 24, 26, 28):
        outputs = ends.get(number, 16)
        weights[f"features.{number}.weight"] = random_kernel(outputs, inputs)
        weights[f"features.{number}.bias"], inputs = torch.zeros(outputs), outputs
    return weights


def random_inception():
    """Every layer is WIDTH wide, so a block's input is WIDTH times the branches before it."""
    inputs = {"Conv2d_1a_3x3": 3}
    inputs |= {f"Conv2d_{name}": WIDTH for name in ("2a_3x3", "2b_3x3", "3b_1x1", "4a_3x3")}
    joined = {"5b": 1, "6b": 6, "7b": 6, "7c": 6}
    for block in ("5b", "5c", "5d", "6a", "6b", "6c", "6d", "6e", "7a", "7b", "7c"):
        for branch in ("1x1", "_pool", "3x3", "3x3dbl", "5x5", "7x7", "7x7dbl", "7x7x3"):
            name = f"Mixed_{block}.branch{branch}"
            inputs |= dict.fromkeys([name, f"{name}_1"], WIDTH * joined.get(block, 4))
            inputs |= {f"{name}_{n}": WIDTH for n in (2, 3, 4, 5, "2a", "2b", "3a", "3b")}
    norm = {"running_mean": 0.0, "running_var": 1.0, "weight": 1.0, "bias": 0.0}
    weights = {f"{name}.conv.weight": random_kernel(WIDTH, n) for name, n in inputs.items()}
    for name in inputs:
        weights |= {f"{name}.bn.{part}": torch.full([WIDTH], value) for part, value in norm.items()}
    return weights


def place_in_cache(cache, repository):
    """Where the hub's client looks for a repository's weights."""
    folder, commit = cache / f"models--{repository.replace('/', '--')}", "0" * 40
    (folder / "snapshots" / commit).mkdir(parents=True)
    (folder / "refs").mkdir()
    (folder / "refs/main").write_text(commit)
    return folder / "snapshots" / commit / WEIGHTS


@pytest.fixture(params=["random", "published"])
def vgg(request, tmp_path, monkeypatch):
    torch.manual_seed(0)
    if request.param == "random":
        save_file(random_vgg(), place_in_cache(tmp_path, VGG))
    elif isinstance(path := try_to_load_from_cache(VGG, WEIGHTS), str):
        place_in_cache(tmp_path, VGG).symlink_to(Path(path).resolve())
    else:
        pytest.skip(f"the published weights are not here: run `hf download {VGG} {WEIGHTS}`")
    save_file(random_inception(), place_in_cache(tmp_path, INCEPTION))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))


@pytest.fixture(scope="module")
def art(repository, tmp_path_factory):
    """The knight, leaning three ways: as illustrations, and as one animation's frames."""
    folder = tmp_path_factory.mktemp("art") / "knight"
    folder.mkdir()
    knight = Image.fromarray(read_smooth(repository / "examples/knight.svg", 160))
    for angle in (-9, 0, 9):
        knight.rotate(angle, Image.Resampling.BICUBIC).save(folder / f"{angle}.png")
    return folder.parent


@pytest.fixture
def table(train, capsys):
    def rows(*words):
        train("evaluate", *words)
        lines = (line.strip("| ").split(" | ") for line in capsys.readouterr().out.splitlines()[2:])
        return {name: [*map(float, values)] for name, *values in lines}

    return rows


def test_ink_grows_evenly(table, art):
    assert min(table("sketch", "--smooth-art", art).values()) > [0.95]


@pytest.mark.usefixtures("vgg")
def test_a_picture_is_rebuilt_from_a_warped_copy(table, art):
    scores = table("colorize", "--smooth-art", art, "--pictures", 2)
    assert scores["SSIM"] > [0.6]
    assert [0] < scores["LPIPS"] < [0.25]
    assert scores["FID"] > [0]


def test_a_new_pose_beats_both_baselines_by_half(table, art):
    ours, mean_colour, laid_under, spilt, _ = table("poses", art)["knight"]
    assert ours < min(mean_colour, laid_under) / 2
    assert spilt < 2


def test_flicker_counts_the_still_cells_that_change(art, monkeypatch):
    paths = [art / "knight" / "0.png"] * 3
    assert flicker(paths, 0.8, None) == 0
    first = Image.open(paths[0]).convert("RGBA")
    frames = [first, Image.merge("RGBA", [first.getchannel(name) for name in "BRGA"])]
    monkeypatch.setattr("spritewright.colorize_frames", lambda *given, **options: frames)
    assert flicker(paths, 0.8, None) > 50


@pytest.mark.usefixtures("vgg")
def test_lpips_is_nothing_for_a_copy_and_greatest_where_a_picture_changed(art):
    picture = flattened(read_smooth(art / "knight" / "0.png", 96))
    changed, lpips = picture.copy(), Lpips()
    changed[10:30, 60:80, :3] = np.random.default_rng(0).integers(0, 256, (20, 20, 3))
    assert not lpips(picture, picture).any()
    distances = lpips(picture, changed)
    assert distances[10:30, 60:80].mean() > 10 * distances[60:, :30].mean()


def test_weights_that_cannot_be_had_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(SpritewrightError, match=f"{VGG}, which could not be downloaded"):
        Lpips()
