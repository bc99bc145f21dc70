"""`sketch` and `colorize`: only what any decent weights must give."""

import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw

import spritewright
from spritewright.formats.svg import read_svg
from spritewright.models.manifest import SHIPPED

RED, BLUE = (220, 50, 40), (40, 80, 210)


def doll(head=None, body=None, lean=0):
    """A round head on a square body, outlined on transparency."""
    image = Image.new("RGBA", (150, 200))
    pen = ImageDraw.Draw(image)
    pen.rectangle((35, 90, 115, 185), body, "black", 3)
    pen.ellipse((37 + lean, 17, 113 + lean, 93), head, "black", 3)
    return image


def on_white(image):
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")


@pytest.fixture(scope="module")
def knight(repository):
    return read_svg(repository / "examples/knight.svg").draw((201, 190))


def test_ink_rises_with_density(knight):
    sketches = (spritewright.sketch(knight, density=each) for each in (0, 0.5, 1))
    sparse, middling, dense = (np.sum(~np.asarray(each)[..., 0]) for each in sketches)
    assert 0 < sparse < middling < dense


def test_the_same_lines_lie_on_white_or_on_nothing(knight):
    paper, bare = spritewright.sketch(knight), spritewright.sketch(knight, transparent=True)
    assert paper.size == bare.size == (201, 190)
    assert paper.getpixel((0, 0)) == (255, 255, 255, 255)
    assert on_white(bare).convert("RGBA") == paper


@pytest.mark.parametrize("lines", [doll(lean=10), on_white(doll(lean=10))], ids=["bare", "paper"])
@pytest.mark.parametrize(("head", "body"), [(RED, BLUE), (BLUE, RED)])
def test_a_figure_takes_the_colours_of_its_reference(lines, head, body):
    painted = np.asarray(spritewright.colorize(lines, reference=doll(head, body), transparent=True))
    assert painted.shape == (200, 150, 4)
    assert not painted[:, :20, 3].any()
    assert np.abs(painted[40:70, 70:100].mean((0, 1)) - (*head, 255)).max() < 40
    assert np.abs(painted[115:170, 50:100].mean((0, 1)) - (*body, 255)).max() < 40


def test_a_reference_is_a_path_an_image_or_an_array(tmp_path):
    (image := doll(RED, BLUE)).save(path := tmp_path / "doll.png")
    references = str(path), image, np.asarray(image)
    first, *others = (spritewright.colorize(doll(), reference=each) for each in references)
    assert others == [first] * 2
    assert first.getchannel("A").getextrema() == (255, 255)


@pytest.mark.parametrize("size", [(1, 1), (3, 40)])
def test_a_blank_page_stays_blank(size):
    page = Image.new("RGBA", size, "white")
    assert spritewright.sketch(page).size == size
    assert spritewright.colorize(page, reference=doll(RED, BLUE)) == page


@pytest.mark.parametrize(
    ("reference", "words"),
    [
        (None, "reference is missing"),
        ("nowhere.png", "reference: nowhere.png: no such file"),
        (7, "reference takes the path of an image"),
        (np.zeros((2, 2, 9)), "reference: An array of shape"),
        (Image.new("RGBA", (8, 8)), "wholly transparent"),
    ],
)
def test_a_bad_reference_is_named(reference, words):
    with pytest.raises(spritewright.OptionError, match=words):
        spritewright.colorize(doll(), reference=reference)


def test_a_model_for_another_task_is_refused():
    with pytest.raises(spritewright.ModelError, match="name one for colorize"):
        spritewright.colorize(doll(), reference=doll(RED, BLUE), model=SHIPPED / "sketch")


def test_sketching_a_sprite_does_not_load_scipy(repository):
    code = "import sys, spritewright as s; s.sketch(sys.argv[1]); sys.exit('scipy' in sys.modules)"
    slime = repository / "examples/slime.svg"
    assert subprocess.run([sys.executable, "-c", code, slime]).returncode == 0
