"""Both presets of MDSG and MDTN, from nothing to a user's picture, at a width a test can afford."""

import json

import numpy as np
import pytest
import torch
from PIL import Image

import spritewright
from spritewright.errors import SpritewrightError
from spritewright.models.runtime import load_model
from spritewright.sketching.areas import Areas
from spritewright.sketching.likeness import tones
from spritewright_train.data.smooth_art import read_smooth
from spritewright_train.networks.compact_mdtn import CompactMDTN
from spritewright_train.networks.mdtn import MDTN
from spritewright_train.runs import Run

DATA = {"figures": 4, "figure_side": 96}
WIDTHS = {"compact": 6, "paper": 2}


def colorize_settings(preset):
    sizes = {"width": WIDTHS[preset], "mdsg_width": 4, "critic_width": 2, "side": 128}
    return DATA | sizes | {"perceptual": 0, "adversarial": 1}


@pytest.fixture(scope="module", params=["compact", "paper"])
def preset(request):
    return request.param


@pytest.fixture(scope="module")
def mdsg(fit, preset):
    sizes = {"width": 4, "encoder_width": 4, "side": 32, "between": 2}
    return fit(f"sketch --preset {preset}", f"mdsg-{preset}", **DATA, **sizes)


@pytest.fixture(scope="module")
def mdtn(fit, preset):
    return fit(f"colorize --preset {preset}", f"mdtn-{preset}", **colorize_settings(preset))


@pytest.fixture(scope="module")
def joint(fit, preset, mdsg, mdtn):
    starts, settings = ("--from", mdsg, "--from", mdtn), colorize_settings(preset)
    return fit(f"colorize --preset {preset}", f"both-{preset}", *starts, joint="true", **settings)


@pytest.fixture
def picture(studio):
    return Image.open(studio / "smooth" / "0.png").crop((20, 20, 191, 150))


def test_fine_tuning_needs_both_networks(fit):
    with pytest.raises(SpritewrightError, match="colorize, sketch"):
        fit("colorize", "unready-mdtn", joint="true")


def test_fine_tuning_teaches_mdtn_and_its_critic_and_leaves_mdsg_alone(mdsg, mdtn, joint):
    before, after = Run(mdsg).weights() | Run(mdtn).weights(), Run(joint).weights()
    moved = {name.split(".")[0] for name, value in after.items() if not value.equal(before[name])}
    assert moved == {"mdtn", "critic"}


def test_an_exported_mdsg_sketches_at_any_size(train, mdsg, picture):
    train("export", mdsg, "-o", mdsg / "model")
    sparse, dense = (spritewright.sketch(picture, density=d, model=mdsg / "model") for d in (0, 1))
    assert sparse.size == picture.size
    assert sparse != dense


def test_an_exported_mdtn_paints_as_it_did_in_training(train, joint, picture):
    train("export", joint, "-o", joint / "model")
    lesson = Run(joint).lesson()
    lesson.prepare()
    planes = torch.nn.functional.pad(lesson.batch(np.random.default_rng(0))["planes"][:1], [8] * 4)
    exported = load_model("colorize", joint / "model", "cpu").run(planes.numpy())
    assert np.abs(exported - lesson.mdtn(planes).detach().numpy()).mean() < 1e-3
    lines = spritewright.sketch(picture)
    for reference in (picture, picture.crop((-9, -9, picture.width + 9, picture.height + 9))):
        painted = spritewright.colorize(lines, reference=reference, model=joint / "model")
        assert painted.size == lines.size


@pytest.mark.parametrize("task", ["sketch", "colorize"])
def test_published_weights_are_the_shipped_models(repository, task):
    folder, model = repository / "train/weights" / task, load_model(task, None, "cpu")
    assert json.loads((folder / "settings.json").read_text())["settings"] == model.manifest.recipe
    knight = Image.fromarray(read_smooth(repository / "examples/knight.svg", 160)).convert("RGBa")
    pixels, ink = (
        np.array(knight),
        255 - np.array(spritewright.sketch(knight.convert("RGBA")))[..., 0],
    )
    areas = Areas.of(ink)
    inputs = {
        "sketch": {"input": pixels[None]},
        "colorize": {
            "planes": np.stack([areas.plan.planes(), areas.plan.mirrored().planes()]),
            "sketch": areas.plan.table(),
            "reference": areas.plan.mirrored().table(),
            "tones": tones(areas.colors_in(pixels)),
        },
    }[task]
    network = Run(folder).lesson().products()[task].network
    expected = network(*map(torch.from_numpy, inputs.values())).detach().numpy()
    level = {"sketch": 1, "colorize": 0.01}[task]
    assert expected.std() > 20 * level
    assert np.isclose(model.run(inputs), expected, rtol=0, atol=1.01 * level).mean() > 0.999


def test_the_matcher_learns_from_dolls_and_real_art(fit):
    sizes = {"width": 12, "rounds": 2, "figures": 4, "batch": 2, "rate": 0.02}
    lesson = Run(fit("areas", "matcher", steps=12, **sizes)).lesson().train()
    lesson.prepare()
    batch, fresh = lesson.batch(np.random.default_rng(0)), type(lesson)(lesson.settings)
    after, before = (sum(each("match", batch, None).losses.values()) for each in (lesson, fresh))
    assert after < 0.9 * before


def test_the_bottleneck_is_plotted(train, studio, mdsg, capsys):
    train("evaluate", "bottleneck", mdsg, "--smooth-art", studio / "smooth", "-o", mdsg / "pca.png")
    assert f"| {mdsg.name} | " in capsys.readouterr().out
    with Image.open(mdsg / "pca.png") as plot:
        assert plot.width > 100


@pytest.mark.parametrize("kind", [MDTN, CompactMDTN])
@pytest.mark.parametrize("switch", ["skips", "styles"])
def test_each_ablation_still_follows_both_sketch_and_reference(kind, switch):
    torch.manual_seed(0)
    network, planes = kind(6, **{switch: False}), torch.rand(1, 8, 128, 128)
    for changed in (0, 4):
        other = planes.clone()
        other[:, changed, :64] = 0
        assert not network(other).allclose(network(planes))
