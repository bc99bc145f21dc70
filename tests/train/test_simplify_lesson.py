import json
from dataclasses import replace

import numpy as np
import pytest
import torch

import spritewright
from spritewright.models.devices import open_on_cpu
from spritewright.models.runtime import load_model
from spritewright_train.data.crowded import crowd_inputs, drawn_faces
from spritewright_train.lessons.simplify import SimplifyLesson
from spritewright_train.losses.sprites import clogging, features_in, lost_features
from spritewright_train.networks.choices import Choices
from spritewright_train.runs import Run

SMALL = {"windows": 6, "faces": 3, "faces_batch": 1, "perceptual": 0}


@pytest.fixture(scope="module")
def run(fit):
    return fit("simplify", "simplify", width=8, blocks=1, anchor=0.1, **SMALL)


@pytest.fixture(scope="module")
def lesson(run):
    torch.manual_seed(0)
    lesson = SimplifyLesson(replace(Run(run).lesson().settings, anchor=0))
    lesson.prepare()
    return lesson


@pytest.fixture(scope="module")
def batch(lesson):
    return lesson.batch(np.random.default_rng(0))


def test_the_loss_on_one_batch_falls(lesson, batch):
    optimizer, losses = torch.optim.Adam(lesson.parameters(), 0.01), []
    for _ in range(20):
        loss = sum(lesson("choose", batch, torch.tensor(0.0)).losses.values())
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    assert losses[-1] < 0.95 * losses[0]


def test_the_quick_gradient_along_links_is_the_true_one(lesson, batch):
    choices, gradients = [batch[name] for name in Choices._fields], []
    for is_training in (False, True):
        odds = lesson.chooser.train(is_training)(*choices).softmax(1)
        gradients.append(torch.autograd.grad(odds[:, 0].sum(), lesson.chooser.stem.weight)[0])
    assert gradients[0].abs().max() > 0
    assert torch.allclose(*gradients, rtol=1e-3, atol=1e-4)


def test_rubbing_out_a_pupil_costs_and_so_does_inking_a_hairline():
    paper = torch.ones(1, 4, 48, 48)
    pupil, hairline = paper.clone(), paper.clone()
    pupil[:, :3, 20:24, 20:24], hairline[:, :3, 21] = 0, 0.6
    blank, dot, line = (torch.ones(1, 4, 12, 12) for _ in range(3))
    dot[:, :3, 5, 5], line[:, :3, 5] = 0, 0
    assert lost_features(blank, features_in(pupil)) > 10 * lost_features(dot, features_in(pupil))
    assert clogging(line, hairline) > clogging(blank, hairline) == clogging(dot, pupil) == 0


def test_an_exported_chooser_stands_in_for_the_built_in_one(run, train, repository):
    train("export", run, "-o", run / "model")
    knight = repository / "examples/knight.svg"
    own, built_in = (spritewright.pixelize(knight, size=32, model=m) for m in (run / "model", None))
    assert own.tobytes() != built_in.tobytes()
    inked = (
        spritewright.pixelize(knight, size=32, simplify=0, model=m) for m in (run / "model", None)
    )
    assert len({each.tobytes() for each in inked}) == 1


def test_the_published_weights_are_the_shipped_chooser(repository):
    folder, model = repository / "train/weights/simplify", load_model("simplify", None, "cpu")
    assert json.loads((folder / "settings.json").read_text())["settings"] == model.manifest.recipe
    network = Run(folder).lesson().products()["simplify"].network
    in_floats = open_on_cpu(model.manifest.read_networks(model.folder)[0], None, 1)
    free = changed = wrong = 0
    for seed in range(12):
        given = crowd_inputs(drawn_faces(np.random.default_rng([9, seed]), "")["window"], 1)
        if given.free.any():
            expected = network(*map(torch.tensor, given)).numpy()
            assert np.array_equal(in_floats.run(None, given._asdict())[0], expected)
            in_8_bits = model.run(given._asdict())
            wrong += len(
                {
                    place
                    for place, _ in {*zip(*in_8_bits, strict=True)} ^ {*zip(*expected, strict=True)}
                }
            )
            free, changed = free + given.free.sum(), changed + expected.shape[1]
    assert changed > 100
    assert wrong < 0.01 * free
