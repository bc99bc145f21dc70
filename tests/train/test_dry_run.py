"""`fit --dry-run` says what `fit` would do, refuses what it would refuse, and leaves no trace."""

import shutil

import pytest

from spritewright.errors import OptionError, SpritewrightError
from spritewright_train.runs import Run

SMALL = "cell-size --preset paper"
SIZES = {"width": 2, "side": 32, "steps": 3}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_it_names_the_settings_networks_and_art_and_writes_nothing(fit, repository, studio, capsys):
    start, before = repository / "train/weights/sketch", contents(studio)
    run = fit("sketch", "dry", "--from", start, "--stop-at", 5, "--dry-run", steps=9, afd=0.5)
    lines = [line.strip() for line in capsys.readouterr().out.splitlines()]
    weights = sum(weight.numel() for weight in Run(start).lesson().mdsg.parameters())
    assert {"afd=0.5", 'preset="compact"', "smooth art: 4 files"} < set(lines)
    assert f"mdsg: {weights:,} weights, from {start}" in lines
    assert lines[-1].startswith("Would train steps 1 to 5 of 9 on ")
    assert lines[-1].endswith(f"in {run}.")
    assert contents(studio) == before


def test_it_follows_a_run_that_is_under_way(fit, capsys):
    run = fit(SMALL, "dry-resumed", "--stop-at", 1, **SIZES)
    before = contents(run)
    fit(SMALL, run.name, "--dry-run", **SIZES)
    assert "Would train steps 2 to 3 of 3" in capsys.readouterr().out
    fit(SMALL, run.name, "--dry-run", "--stop-at", 1, **SIZES)
    assert "Nothing to train" in capsys.readouterr().out
    with pytest.raises(SpritewrightError, match=r"other settings \(seed=0\)"):
        fit(SMALL, run.name, "--dry-run", seed=1, **SIZES)
    assert contents(run) == before


def test_it_asks_for_the_runs_that_a_lesson_builds_on(fit):
    with pytest.raises(OptionError, match="give --from"):
        fit("joint", "dry-unready", "--dry-run")


@pytest.mark.parametrize("flags", [["--dry-run"], []], ids=["dry", "real"])
def test_published_weights_are_refused_untouched(fit, repository, studio, flags):
    folder = shutil.copytree(repository / "train/weights/sketch", studio / f"kept{len(flags)}")
    before, settings = contents(folder), Run(folder).lesson().settings.recipe()
    same = {name: str(value).lower() for name, value in settings.items()}
    with pytest.raises(SpritewrightError, match="holds finished weights"):
        fit("sketch", folder.name, *flags, **same)
    assert contents(folder) == before


def test_it_asks_for_art_that_is_missing(train, tmp_path):
    with pytest.raises(OptionError, match="--smooth-art"):
        train("fit", "sketch", "--run", tmp_path, "--dry-run")
    with pytest.raises(SpritewrightError, match="no pictures here"):
        train("fit", "paired", "--run", tmp_path, "--pixel-art", tmp_path, "--dry-run")
