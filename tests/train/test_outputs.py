"""`-o` replaces only what the command itself wrote there."""

import shutil

import pytest

from spritewright.errors import SpritewrightError


@pytest.fixture
def run(repository, tmp_path):
    return shutil.copytree(repository / "train/weights/dealias", tmp_path / "run")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("publish", "settings.json"),
        ("publish", "weights.safetensors"),
        ("export", "manifest.json"),
        ("export", "network.onnx"),
        ("export", "network-int8.onnx"),
    ],
)
def test_somebodys_file_in_the_folder_is_kept(train, run, tmp_path, command, name):
    (folder := tmp_path / "out").mkdir()
    (folder / name).write_text("mine")
    with pytest.raises(SpritewrightError, match="--force"):
        train(command, run, "-o", folder)
    assert contents(folder) == {name: b"mine"}


def test_other_weights_need_force_and_our_own_do_not(train, run, repository, tmp_path):
    folder = shutil.copytree(repository / "train/weights/sketch", tmp_path / "out")
    (folder / "notes.txt").write_text("mine")
    before = contents(folder)
    with pytest.raises(SpritewrightError, match="--force"):
        train("publish", run, "-o", folder)
    assert contents(folder) == before
    train("publish", run, "-o", folder, "--force")
    train("publish", run, "-o", folder)
    assert contents(folder).keys() == before.keys()
    assert b'"dealias"' in contents(folder)["settings.json"]


def test_a_run_is_never_published_over_itself(train, run):
    with pytest.raises(SpritewrightError, match="an input is never overwritten"):
        train("publish", run, "-o", run, "--force")


@pytest.mark.parametrize("command", ["sheet", "codes", "bottleneck"])
def test_an_evaluation_keeps_a_picture_that_it_did_not_draw(train, run, studio, tmp_path, command):
    art = shutil.copytree(studio / "smooth", tmp_path / "art")
    words = {
        "sheet": ["--smooth-art", art],
        "codes": [run, "--pixel-art", art],
        "bottleneck": [run, "--smooth-art", art],
    }
    with pytest.raises(SpritewrightError, match="--force"):
        train("evaluate", command, *words[command], "-o", art / "0.png")
    assert contents(art) == contents(studio / "smooth")
