from pathlib import Path

import pytest
from PIL import Image, ImageDraw


@pytest.mark.parametrize("inputs", ["a.png", "a.png b.png"])
def test_a_palette_holds_neither_the_backdrop_nor_its_fringe(run, inputs):
    large = Image.new("RGB", (512, 512), "#00ff00")
    ImageDraw.Draw(large).ellipse((60, 60, 450, 450), "#c83228")
    for name in inputs.split():
        large.resize((128, 128), Image.Resampling.LANCZOS).save(name)
    run(f"palette {inputs} --background auto -o game.hex")
    colors = [bytes.fromhex(line) for line in Path("game.hex").read_text().split()]
    assert colors
    assert all(red > 2 * green for red, green, _ in colors)


def test_a_picture_without_a_backdrop_is_named_in_one_line(run, examples):
    Image.fromarray(examples.cobbles).save("scene.png")
    (line,) = run("pixelize scene.png -o b.png --background auto", status=1).output.splitlines()
    assert "scene.png: Background auto finds no plain backdrop" in line
    assert not Path("b.png").exists()


def test_a_wrong_value_is_told_the_right_ones(run):
    output = run("pixelize a.png -o b.png --background white", status=2).output
    assert "takes keep or auto or a colour in hex" in output
