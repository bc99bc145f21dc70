"""Sketch and Colorize Sketch, against the command."""

import numpy as np
import pytest
from PIL import Image

from .host import until
from .screen import Window
from .studio import assert_same
from .test_dialog import Dialog, zoomed

pytestmark = pytest.mark.gimp


@pytest.fixture
def lines(command, knight):
    return command("sketch", np.fliplr(knight))


@pytest.fixture
def painted(command, lines, tmp_path):
    def painted(reference, *flags):
        Image.fromarray(reference).save(path := tmp_path / "reference.png")
        return command("colorize", lines, "--reference", path, *flags)

    return painted


def test_a_sketch_is_a_new_layer_or_replaces_a_layer_without_alpha(gimp, command, scenery):
    image, layer = gimp.open(scenery)
    gimp.filter("sketch", layer, density=0.8)
    assert_same(gimp.pixels(image.get_layers()[0]), command("sketch", scenery, "--density", 0.8))
    layer.flatten()
    gimp.filter("sketch", layer, transparent=True, output="replace")
    assert_same(gimp.pixels(layer), command("sketch", scenery, "--transparent"))


def test_the_reference_is_a_layer_whatever_is_selected(gimp, knight, lines, painted):
    image, finished = gimp.open(knight, canvas=(200, 96), at=(100, 0))
    sketch = gimp.add(image, lines, "lines")
    gimp.select(image, 0, 0, 96, 96)
    gimp.filter("colorize", sketch, reference=finished, transparent=True)
    assert_same(gimp.pixels(image.get_layers()[0]), painted(knight, "--transparent"))
    assert_same(gimp.pixels(sketch), lines)


def test_the_reference_is_all_that_an_image_shows(gimp, knight, scenery, lines, painted):
    finished, _ = gimp.open(knight[:48], canvas=(96, 96))
    gimp.add(finished, knight[48:], "legs", at=(0, 48))
    gimp.add(finished, scenery, "hidden").set_visible(False)
    finished.clean_all()
    before, (image, sketch) = gimp.state(finished), gimp.open(lines)
    image.convert_grayscale()
    gimp.filter("colorize", sketch, output="replace", **{"reference-image": finished})
    assert_same(gimp.pixels(sketch), painted(knight), tolerance=2)
    assert gimp.state(finished)[::2] == before[::2]


def test_a_script_must_give_a_reference(gimp, lines):
    assert "no reference" in gimp.refusal("colorize", gimp.open(lines)[1])


def test_the_preview_follows_the_density(gimp, command, knight):
    dialog = Dialog(gimp, [gimp.open(knight)[1]], "sketch", "Sketch")
    dialog.wait_to_show(zoomed(command("sketch", knight)))
    dialog.enter("density", "0.9")
    dialog.wait_to_show(zoomed(command("sketch", knight, "--density", 0.9)))
    assert dialog.close("Escape") == "cancel"


def test_choosing_a_reference_one_undo_step_and_repeat(gimp, knight, lines, painted):
    image, sketch = gimp.open(lines, canvas=(110, 110))
    image.convert_grayscale()
    image.clean_all()
    recolored = knight[..., [2, 0, 1, 3]].copy()
    newest, _ = gimp.open(recolored)
    gimp.add(newest, knight, "hidden").set_visible(False)
    display = gimp.Gimp.Display.new(image)

    def layers_become(count):
        until(lambda: len(image.get_layers()) == count, f"{count} layers")
        gimp.wait_for_plug_in()
        return gimp.pixels(image.get_layers()[0])

    canvas = Window(gimp.session, "110x110")
    menu = "alt+r", "End", "Right", "c"
    dialog = Dialog(gimp, (), "colorize", "Colorize Sketch", lambda: canvas.press(*menu))
    dialog.wait_to_show(zoomed(painted(recolored)), tolerance=2)
    dialog.pick("reference", "Down")
    dialog.wait_to_show(zoomed(painted(knight)))
    dialog.press("alt+o")
    assert_same(layers_become(2), painted(knight))
    canvas.press("ctrl+z")
    layers_become(1)
    assert sketch.is_gray()
    assert not image.is_dirty()
    canvas.press("ctrl+f")
    assert_same(layers_become(2), painted(knight))
    display.delete()
