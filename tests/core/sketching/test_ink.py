"""A sketch reads the same however it was made or saved."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage

from spritewright.sketching.ink import has_fills, read_ink


@pytest.fixture(scope="module")
def lines():
    page = Image.new("L", (1200, 900))
    pen = ImageDraw.Draw(page)
    pen.ellipse((200, 100, 1000, 800), None, 255, 9)
    pen.arc((400, 400, 800, 700), 20, 160, 255, 9)
    pen.ellipse((450, 300, 520, 400), 255)
    return np.array(page.reduce(3)) / 255


def drawn(lines, pen, paper):
    return (np.multiply.outer(lines, pen) + np.multiply.outer(1 - lines, paper)).astype(np.uint8)


def scanned(lines):
    """Grey pencil on yellowed, grainy paper that darkens towards one side, saved as a JPEG."""
    rng = np.random.default_rng(0)
    shade = np.linspace(1, 0.72, lines.shape[1]) * (
        1 - 0.45 * lines * rng.uniform(0.7, 1, lines.shape)
    )
    pixels = shade[..., None] * (232, 226, 208) + rng.normal(0, 3, (*lines.shape, 1))
    file = io.BytesIO()
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=85)
    return np.array(Image.open(file).convert("RGBA"))


@pytest.mark.parametrize(
    ("pen", "paper"),
    [
        ((0, 0, 0, 255), (255, 255, 255, 255)),
        ((0, 0, 0, 255), (0, 0, 0, 0)),
        ((255, 255, 255, 255), (255, 255, 255, 0)),
        ((150, 150, 150, 255), (210, 210, 210, 255)),
        ((110, 190, 255, 255), (255, 255, 255, 255)),
        ((240, 240, 240, 255), (20, 30, 25, 255)),
    ],
)
def test_any_pen_on_any_paper(lines, pen, paper):
    assert np.abs(read_ink(drawn(lines, pen, paper)) - 255 * lines).max() <= 8


def test_a_pencil_scan(lines):
    ink = read_ink(scanned(lines))
    assert ink[lines > 0.9].min() > 100
    assert not ink[~ndimage.binary_dilation(lines > 0, iterations=3)].any()


def test_blocked_in_colour_is_told_from_lines(lines):
    pen, paper = (200, 60, 30, 255), (255, 255, 255, 255)
    assert has_fills(drawn(ndimage.binary_fill_holes(lines > 0), pen, paper))
    assert not has_fills(drawn(lines, pen, paper))
    assert not has_fills(scanned(lines))


def test_blank_paper_has_no_lines(lines):
    assert not read_ink(scanned(0 * lines)).any()
    assert not read_ink(np.full((1, 1, 4), 255, np.uint8)).any()
