import torch

from spritewright_train.losses.pictures import fray_loss, ink_loss, speckle_loss, tone_loss
from spritewright_train.networks.compact_i2p import Candidates

BLACK, WHITE = torch.tensor([0.0, 0, 0, 1]), torch.ones(4)


def paper_with_lines(*pixel_rows):
    smooth = torch.ones(1, 4, 32, 32)
    smooth[:, :3, list(pixel_rows)] = 0
    return smooth


def inking(*cell_rows):
    colors = torch.stack([WHITE, BLACK])[None, ..., None, None].repeat(1, 1, 1, 8, 8)
    logits = torch.tensor([5.0, -5])[None, :, None, None].repeat(1, 1, 8, 8)
    logits[:, :, list(cell_rows)] *= -1
    return Candidates(colors.requires_grad_(), logits.requires_grad_())


def test_ink_is_wanted_on_a_line_and_one_row_is_enough():
    smooth = paper_with_lines(13)
    assert ink_loss(inking(), smooth) > 0.3
    assert ink_loss(inking(6), smooth) > 0.3
    assert ink_loss(inking(3), smooth) < 0.01
    dotted = inking(3)
    dotted.logits.data[..., 3, ::2] *= -1
    assert ink_loss(dotted, smooth) > 0.1


def test_a_crowd_of_lines_costs_more_tone_filled_in_than_thinned_out():
    smooth = paper_with_lines(*range(1, 32, 4))
    assert tone_loss(inking(*range(8)), smooth) > 3 * tone_loss(inking(0, 2, 4, 6), smooth)


def test_tone_moves_only_choices_on_lines_and_speckle_only_colours():
    drawn = inking(3)
    tone_loss(drawn, paper_with_lines(13)).backward()
    assert drawn.colors.grad is None
    assert drawn.logits.grad.abs().sum((0, 1, 3)).nonzero().flatten().tolist() == [3]

    drawn = inking()
    assert speckle_loss(drawn) == 0
    drawn.colors.data[0, 0, :3, 4, 4] = 0.95
    speckle_loss(drawn).backward()
    assert drawn.logits.grad is None
    assert (drawn.colors.grad[0, 0, :3, 4, 4] < 0).all()


def test_an_edge_through_a_row_may_take_either_side_but_only_one():
    smooth = paper_with_lines(*range(14))
    assert max(fray_loss(inking(*range(rows)), smooth) for rows in (3, 4)) < 0.001
    frayed = inking(*range(4))
    frayed.logits.data[..., 3, ::2] *= -1
    assert fray_loss(frayed, smooth) > 0.1
