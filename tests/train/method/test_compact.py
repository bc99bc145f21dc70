"""The compact lessons, and joint training from the published weights."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from PIL import Image

import spritewright
from spritewright.grid.axes import Axis, Grid
from spritewright.grid.network import run_on_grid
from spritewright.grid.samples import sample_cells
from spritewright.models.runtime import load_model
from spritewright_train.networks.colors import to_pictures, to_planes
from spritewright_train.runs import Run

SMALL = {"pairs": 8, "squares": 4, "width": 8, "blocks": 1}


@pytest.fixture(scope="module")
def starts(fit, repository):
    paired = fit("paired", "drawn", pairs=8, width=8, blocks=1)
    published = [
        repository / "train/weights" / name for name in ("cell-size", "dealias", "depixelize")
    ]
    return [word for run in (paired, *published) for word in ("--from", run)]


@pytest.fixture(scope="module")
def run(fit, starts):
    return fit("joint", "joint", *starts, **SMALL, fitting_steps=1, aliasnet="true")


@pytest.mark.parametrize(
    ("lesson", "settings"),
    [
        ("cell-size", {}),
        ("depixelize", {}),
        ("depixelize --preset paper", {"width": 2}),
        ("dealias", {"pairs": 8, "perceptual": 0}),
    ],
)
def test_pretraining_lessons_learn(fit, lesson, settings):
    name, settings = lesson.replace(" ", ""), {"squares": 4, **settings}
    early = Run(fit(lesson, name, "--stop-at", 1, **settings)).weights()
    late = Run(fit(lesson, name, **settings)).weights()
    assert all(value.isfinite().all() for value in late.values())
    assert not any(value.equal(early[key]) for key, value in late.items() if value.ndim == 4)


@pytest.mark.parametrize("task", ["cell-size", "dealias", "depixelize"])
def test_published_weights_are_the_shipped_models(repository, task):
    folder, model = repository / "train/weights" / task, load_model(task, None, "cpu")
    assert json.loads((folder / "settings.json").read_text())["settings"] == model.manifest.recipe
    art = np.random.default_rng(0).integers(0, 256, (1, 24, 24, 4), np.uint8)
    expected = Run(folder).lesson().products()[task].network(torch.from_numpy(art))
    assert np.isclose(model.run(art), expected.detach().numpy(), atol=1.01).mean() > 0.99


def test_csenc_takes_over_the_codes_that_it_is_given(run):
    lesson, sizes = Run(run).lesson(), torch.arange(7).repeat(4)
    lesson.settings = replace(lesson.settings, fitting_steps=400)
    lesson.codes.copy_(1 + 0.2 * torch.randn(7, 16, generator=torch.Generator().manual_seed(0)))
    lesson.prepare()
    lesson.warm_up()
    codes = lesson.encode(lesson._references(sizes, np.random.default_rng(1)), sizes)
    assert (torch.cdist(codes, lesson.codes).argmin(1) == sizes).float().mean() > 0.9


def test_the_pixelizer_is_i2pnet_then_aliasnet_in_seamless_tiles(
    run, train, studio, in_float, tmp_path
):
    train("export", run, "-o", tmp_path)
    lesson, grid = Run(run).lesson(), Grid(Axis(40, 5), Axis(40, 5))
    picture = np.array(Image.open(studio / "smooth" / "0.png"))
    drawn = lesson.i2p.draw(
        torch.from_numpy(sample_cells(picture, grid))[None], lesson.codes[5 - 2]
    )
    expected, in_8_bits = (
        to_pictures(lesson.alias(to_planes(drawn)))[0],
        load_model("pixelize", tmp_path, "cpu"),
    )
    for model, slack, share in ((in_float(tmp_path), 1, 0.998), (in_8_bits, 8, 0.99)):
        tiled = run_on_grid(picture, grid, model, tile=11)
        assert np.isclose(tiled, expected, atol=slack).mean() > share
    assert spritewright.pixelize(picture, model=tmp_path).size == (50, 50)


@pytest.mark.parametrize(
    ("setting", "gone"),
    [
        ({"aliasnet": "false"}, {"paired, dealiased"}),
        ({"one_hot": "true"}, set()),
        ({"adversarial": 0}, {"adversarial"}),
        ({"paired": 0}, {"paired", "paired, dealiased"}),
    ],
)
def test_ablations_train_without_their_terms(fit, starts, setting, gone):
    settings = SMALL | {"aliasnet": "true", "fitting_steps": 1} | setting
    run = fit("joint", f"no-{next(iter(setting))}", *starts, **settings)
    lesson = Run(run).lesson()
    lesson.prepare()
    terms = lesson("generate", lesson.batch(np.random.default_rng(0)), torch.tensor(0)).losses
    every = {"l1", "adversarial", "cycle", "identity", "paired", "paired, dealiased"}
    assert set(terms) == (every | {"tone", "ink", "speckle", "fray", "features"}) - gone


def test_a_published_run_is_fine_tuned_on_pixel_art_alone(run, train, studio, tmp_path):
    train("publish", run, "-o", tmp_path / "published")
    assert str(studio) not in (tmp_path / "published" / "settings.json").read_text()
    settings = SMALL | {"steps": 2, "batch": 2, "fitting_steps": 1, "cache": studio / "cache"}
    train(
        *("fit", "joint", "--from", tmp_path / "published", "--run", tmp_path / "tuned"),
        *("--pixel-art", studio / "pixel", *(f"--set={k}={v}" for k, v in settings.items())),
    )
    before, after = (Run(each).weights()["i2p.stem.weight"] for each in (run, tmp_path / "tuned"))
    assert 0 < (after - before).abs().max() < 0.01
