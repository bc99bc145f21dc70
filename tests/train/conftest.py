import shlex
import shutil
from dataclasses import replace

import numpy as np
import pytest
from huggingface_hub import constants
from PIL import Image, ImageDraw

from spritewright.models.manifest import MANIFEST, Manifest
from spritewright.models.runtime import Model
from spritewright_train.commands import commands


@pytest.fixture(scope="session", autouse=True)
def offline():
    """A test that would download weights fails everywhere, and not only without a network."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(constants, "HF_HUB_OFFLINE", True)
        yield


def doodle(side, seed):
    rng = np.random.default_rng(seed)
    image = Image.new("RGBA", (side, side))
    for _ in range(8):
        corners = rng.integers(0, side, 6).tolist()
        ImageDraw.Draw(image).polygon(corners, tuple(rng.integers(0, 256, 3).tolist()), "black")
    return image


@pytest.fixture(scope="session")
def studio(tmp_path_factory):
    """A folder with `pixel` art, half of it saved enlarged, and `smooth` art."""
    folder = tmp_path_factory.mktemp("studio")
    for name in ("pixel", "smooth"):
        (folder / name).mkdir()
    for seed in range(4):
        side = 16 * (1 + seed % 2 * 2)
        doodle(16, seed).resize((side, side), Image.Resampling.NEAREST).save(
            folder / "pixel" / f"{seed}.png"
        )
        doodle(400, seed).reduce(2).save(folder / "smooth" / f"{seed}.png")
    return folder


@pytest.fixture(scope="session")
def fit_arguments(studio):
    def arguments(lesson, run, *others, **settings):
        settings = {"steps": 2, "batch": 2, "cache": studio / "cache"} | settings
        changes = [f"--set={name}={value}" for name, value in settings.items()]
        art = ["--pixel-art", studio / "pixel", "--smooth-art", studio / "smooth"]
        return ["fit", *shlex.split(lesson), "--run", studio / run, *art, *changes, *others]

    return arguments


@pytest.fixture(scope="session")
def train(tmp_path_factory):
    settings = str(tmp_path_factory.mktemp("settings"))  # for the receipts of named outputs

    def train(*words):
        with pytest.MonkeyPatch.context() as patch:
            for variable in ("XDG_CONFIG_HOME", "LOCALAPPDATA"):
                patch.setenv(variable, settings)
            return commands([str(word) for word in words], standalone_mode=False)

    return train


@pytest.fixture(scope="session")
def fit(studio, train, fit_arguments):
    """Trains a lesson for a few steps, and returns the run's folder."""

    def run(lesson, name, *others, **settings):
        train(*fit_arguments(lesson, name, *others, **settings))
        return studio / name

    return run


@pytest.fixture
def in_float(tmp_path_factory):
    """A model folder's network as CUDA runs it: not in 8 bits."""

    def load(folder):
        copy = shutil.copytree(folder, tmp_path_factory.mktemp("float"), dirs_exist_ok=True)
        (copy / MANIFEST).write_text(replace(Manifest.read(folder), int8_sha256=None).to_json())
        return Model(copy, "cpu")

    return load
