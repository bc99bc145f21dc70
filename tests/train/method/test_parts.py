import math

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from spritewright.grid.axes import Axis, Grid
from spritewright.grid.samples import sample_cells
from spritewright_train.image_buffer import swap_with_history
from spritewright_train.lessons.joint_paper import PaperJoint
from spritewright_train.losses.adversarial import discriminator_loss, generator_loss, margin_loss
from spritewright_train.losses.perceptual import PerceptualLoss
from spritewright_train.networks.colors import stack_planes
from spritewright_train.networks.compact_alias import CompactAliasNet
from spritewright_train.networks.sampling import line_cells, to_samples


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_the_adversarial_losses_are_eqs_2_and_3():
    real, made = torch.logit(torch.tensor([0.8])), torch.logit(torch.tensor([0.3]))
    assert discriminator_loss(real, made) == pytest.approx(-math.log(0.8) - math.log(0.7))
    assert generator_loss(made) == pytest.approx(-math.log(0.3))


def test_the_margin_loss_is_eq_8():
    own, others = math.exp(30 * (0.5 - 0.4)), math.exp(30 * 0.2) + math.exp(30 * -0.1)
    loss = margin_loss(torch.tensor([[0.2, 0.5, -0.1]]), torch.tensor([1]))
    assert loss == pytest.approx(-math.log(own / (own + others)), rel=1e-5)


def test_the_paper_preset_has_the_published_sizes():
    lesson = PaperJoint(PaperJoint.presets["paper"])
    art, sizes = torch.zeros(2, 4, 32, 32), torch.zeros(2, dtype=torch.long)
    levels = [level.shape[1:3] for level in lesson.extractor.levels(art[:, :1])]
    assert levels == [(64, 32), (128, 16), (256, 8), (512, 4)]
    codes = lesson.encode(art, sizes)
    assert codes.shape == (2, 2048)
    assert lesson.pixelize(art, codes).shape == lesson.p2i(art).shape == art.shape
    assert lesson.numenc.size_scores(art, cosines=True).shape == (2, 7)


def test_a_full_image_buffer_shows_old_pictures_half_the_time():
    held, old = None, 0
    for step in range(250):
        held, shown = swap_with_history(held, torch.tensor([[step]]), 50)
        assert len(held) == min(step + 1, 50)
        assert step >= 50 or shown == step
        old += int(shown < step)
    assert 75 < old < 125


def test_aliasnet_is_small_and_draws_as_it_was_trained():
    network, planes = CompactAliasNet(), torch.rand(2, 4, 9, 7)
    assert sum(weight.numel() for weight in network.parameters() if weight.ndim == 4) < 25_000
    torch.nn.init.normal_(network.trunk.head.weight)
    planes[:, :3] *= planes[:, 3:]
    chosen = network.candidates(planes).chosen()
    assert torch.allclose(network(planes), chosen, atol=1e-4)
    chosen.sum().backward()
    assert network.trunk.head.weight.grad[-4:].abs().min() > 0  # through the choice, to its logits


def test_training_samples_a_picture_as_the_core_does():
    picture = np.random.default_rng(0).permutation(96).reshape(8, 12, 1).repeat(4, 2) * 2
    picture[..., 3] = 255
    picture = picture.astype(np.uint8)
    expected = sample_cells(picture, Grid(Axis(3, 4), Axis(2, 4)))
    assert np.allclose(to_samples(stack_planes([picture]))[0], expected, atol=0.01)


def test_thin_lines_are_masked_and_broad_edges_are_not():
    planes = torch.ones(1, 4, 8, 32)
    planes[:, :3, :, 5] = planes[:, :3, :, 22:] = 0
    assert line_cells(planes)[0, 0, 0].tolist() == [False, True] + [False] * 6


def test_the_perceptual_loss_reads_vgg_weights(tmp_path):
    shapes = {0: (4, 3), 2: (4, 4), 5: (8, 4), 7: (8, 8)}
    weights = {f"features.{n}.weight": torch.randn(*shape, 3, 3) for n, shape in shapes.items()}
    weights |= {f"features.{n}.bias": torch.zeros(shape[0]) for n, shape in shapes.items()}
    save_file(weights, tmp_path / "vgg.safetensors")
    loss, art = PerceptualLoss(2, tmp_path / "vgg.safetensors"), torch.rand(1, 4, 8, 8)
    assert loss(art, art) == 0 < loss(art + 0.01, art) < loss(art.flip(3), art)
