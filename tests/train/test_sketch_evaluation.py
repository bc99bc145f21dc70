"""`evaluate` on the built-in MDSG and MDTN. LPIPS and FID download their networks."""

import numpy as np
import pytest
from PIL import Image

from spritewright_train.data.basic import flattened
from spritewright_train.data.smooth_art import read_smooth
from spritewright_train.evaluation.lpips import Lpips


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


def test_a_picture_is_rebuilt_from_a_warped_copy(table, art):
    scores = table("colorize", "--smooth-art", art, "--pictures", 2)
    assert scores["SSIM"] > [0.6]
    assert [0] < scores["LPIPS"] < [0.25]


def test_a_new_pose_beats_both_baselines_by_half(table, art):
    ours, mean_colour, laid_under, spilt = table("poses", art)["knight"]
    assert ours < min(mean_colour, laid_under) / 2
    assert spilt < 2


def test_lpips_is_nothing_for_a_copy_and_greatest_where_a_picture_changed(art):
    picture = flattened(read_smooth(art / "knight" / "0.png", 96))
    changed, lpips = picture.copy(), Lpips()
    changed[10:30, 60:80, :3] = np.random.default_rng(0).integers(0, 256, (20, 20, 3))
    assert not lpips(picture, picture).any()
    distances = lpips(picture, changed)
    assert distances[10:30, 60:80].mean() > 10 * distances[60:, :30].mean()
