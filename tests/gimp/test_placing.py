"""Placing and sheets, against the command."""

import numpy as np
import pytest

from spritewright.grid.sheets import join_frames

from .studio import assert_same

pytestmark = pytest.mark.gimp

SHEET = {"sheet": "2x1", "sheet-margin": 3, "sheet-gap": 5}


def flags(options):
    return [
        f"--{name}" if value is True else f"--{name}={value}" for name, value in options.items()
    ]


@pytest.mark.parametrize(
    "options", [{"size": "x20", "trim": True}, {"size": "10x24", "fit": "cover", "anchor": "left"}]
)
def test_a_new_image_is_placed_as_by_the_command(gimp, command, knight, options):
    result = gimp.filter("pixelize", gimp.open(knight)[1], output="new-image", **options)
    assert_same(gimp.pixels(result.get_layers()[0]), command("pixelize", knight, *flags(options)))


def test_in_place_a_figure_is_trimmed_where_it_lies_and_never_cropped(gimp, command, knight):
    picture, options = np.pad(knight, ((9, 30), (40, 2), (0, 0))), {"size": "16x24", "trim": True}
    _, layer = gimp.open(picture)
    gimp.filter("pixelize", layer, fit="cover", **options)
    assert_same(gimp.pixels(layer), command("pixelize", picture, "--scale=source", *flags(options)))


@pytest.mark.parametrize("more", [{}, {"anchor": "center"}])
@pytest.mark.parametrize("output", ["new-image", "replace"])
def test_layers_can_be_poses(gimp, command, knight, more, output):
    poses, options = [knight, knight[:60, 10:].copy()], {"size": "24x24", "together": True} | more
    image, layer = gimp.open(poses[0], canvas=(220, 100))
    gimp.add(image, poses[1], "duck", at=(110, 17))
    layers = gimp.filter("pixelize", layer, output=output, **options).get_layers()
    options |= {"scale": "source"} if output == "replace" else {}
    for found, wanted in zip(
        layers[::-1], command("pixelize", poses, *flags(options)), strict=True
    ):
        assert_same(gimp.pixels(found), wanted)


def test_a_sheets_gaps_are_kept_by_each_filter(gimp, command, knight):
    sheet = join_frames([knight, knight[:, ::-1]], 2, 3, 5)
    _, layer = gimp.open(sheet)
    gimp.filter("pixelize", layer, **SHEET)
    art = gimp.pixels(layer)
    assert_same(art, command("pixelize", sheet, "--scale=source", *flags(SHEET)))
    options = SHEET | {"wrap": "x"}
    gimp.filter("dealias", crisp := gimp.open(art)[1], **options)
    assert_same(gimp.pixels(crisp), command("dealias", art, *flags(options)))
    gimp.filter("depixelize", layer, output="replace", **options)
    first = command("depixelize", art[3:-3, 3:99], "--wrap=x")
    assert_same(gimp.pixels(layer)[3:-3, 3:99], first)
