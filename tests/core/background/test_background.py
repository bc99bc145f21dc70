import io
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

import spritewright
from spritewright.background import BackgroundRemover, clear_background

SIDE = 256
DOWN, ACROSS = np.indices((SIDE, SIDE))[..., None]
WHITE, KEY, INK, RED = (255, 255, 255), (0, 255, 0), (40, 20, 60), (200, 50, 40)
EYE, GAP = (60, 116), (140, 75)  # row and column
BACKDROPS = {
    "white": WHITE,
    "key": KEY,
    "grey": (128, 128, 128),
    "gradient": (90, 150, 200) + DOWN / 6,
    "vignette": (150, 190, 210) - np.hypot(DOWN - 128, ACROSS - 128) / 4,
    "checkerboard": 255 - 51 * ((DOWN // 11.5 + ACROSS // 11.5) % 2),
}


def figure(fill=RED, line=3.0, shift=0):
    """With white eyes, and an arm that encloses a gap."""
    large = Image.new("RGBA", (4 * SIDE, 4 * SIDE))
    pen, width = ImageDraw.Draw(large), round(4 * line)
    pen.ellipse((180, 420, 520, 700), outline=INK, width=40)
    pen.rounded_rectangle((400, 150, 760, 900), 120, fill, INK, width)
    for left in (430, 630):
        pen.ellipse((left, 206, left + 70, 276), WHITE, INK, 8)
    return np.roll(large.reduce(4), shift, axis=1)


def flattened(picture, backdrop, wear="clean", seed=0):
    alpha = picture[..., 3:] / 255
    mixed = picture[..., :3] * alpha + (1 - alpha) * backdrop
    mixed += np.random.default_rng(seed).normal(0, 5 * (wear == "noise"), mixed.shape)
    image = Image.fromarray(mixed.round().clip(0, 255).astype(np.uint8))
    if wear == "jpeg":
        image.save(file := io.BytesIO(), "JPEG", quality=80)
        image = Image.open(file)
    return np.array(image.convert("RGBA"))


def overlap(first, second):
    first, second = first[..., 3] >= 128, second[..., 3] >= 128
    return (first & second).sum() / (first | second).sum()


def greenness(pixels):
    shown = pixels[pixels[..., 3] >= 64].astype(int)
    return (shown[:, 1] - shown[:, [0, 2]].max(1)).max()


@pytest.mark.parametrize("wear", ["clean", "noise", "jpeg"])
@pytest.mark.parametrize("name", BACKDROPS)
def test_the_silhouette_comes_back_with_its_eyes(name, wear):
    drawn = figure()
    cleared = clear_background(flattened(drawn, BACKDROPS[name], wear), "auto")
    assert cleared[EYE][3] == 255
    # A white gap cannot be told from an eye.
    assert cleared[GAP][3] == (255 if name == "white" else 0)
    cleared[110:170, 50:100], drawn[110:170, 50:100] = 0, 0
    assert overlap(cleared, drawn) > 0.98


@pytest.mark.parametrize("wear", ["clean", "noise", "jpeg"])
@pytest.mark.parametrize("name", ["white", "checkerboard"])
def test_a_pale_figure_with_a_thin_line_stays_whole(name, wear):
    cleared = clear_background(flattened(figure(WHITE, line=0.75), BACKDROPS[name], wear), "auto")
    assert cleared[80:200, 104:186, 3].min() == 255
    assert not cleared[:, 194:, 3].any()


@pytest.mark.parametrize("wear", ["clean", "jpeg"])
def test_no_fringe_of_the_key_stays(wear):
    assert greenness(clear_background(flattened(figure(), KEY, wear), "auto")) < 24


def test_nor_does_one_on_a_blurred_edge():
    blurred = Image.fromarray(flattened(figure(line=6), KEY)).resize((1024, 1024), Image.BILINEAR)
    cleared = clear_background(np.array(blurred.filter(ImageFilter.GaussianBlur(2))), "auto")
    assert greenness(cleared) < 24


def test_a_shadow_on_a_colour_becomes_translucent_black():
    shaded = np.where((DOWN > 200) & (DOWN < 240) & (abs(ACROSS - 150) < 80), 0.8, 1) * KEY
    cleared = clear_background(flattened(figure(), shaded), "auto")
    assert cleared[232, 150].tolist() == pytest.approx([0, 0, 0, 51], abs=1)


def test_a_soft_shadow_on_white_leaves_no_white_halo():
    shaded = 255 - 40 * np.exp(-((DOWN - 225) ** 2) / 200 - (ACROSS - 150) ** 2 / 2000)
    below = clear_background(flattened(figure(), shaded), "auto")[229:]
    assert 20 < below[..., 3].max() < 64


def test_a_faint_line_around_the_picture_goes_too():
    picture = flattened(figure(), WHITE)
    lined = np.pad(picture[1:-1, 1:-1], ((1, 1), (1, 1), (0, 0)), constant_values=235)
    lined[..., 3] = 255
    assert np.array_equal(clear_background(lined, "auto"), clear_background(picture, "auto"))


def test_a_named_colour_need_not_be_exact_nor_reach_the_border():
    assert overlap(clear_background(flattened(figure(), (20, 230, 30)), "#00ff00"), figure()) > 0.99
    window = flattened(figure(KEY), RED)
    cleared = clear_background(window, "#00ff00")
    assert (cleared[150, 150, 3], cleared[0, 0, 3]) == (0, 255)


@pytest.mark.parametrize("scale", [1, 2, 8])
def test_pixel_art_loses_its_backdrop_and_nothing_else(convert, scale):
    shades = np.random.default_rng(0).choice([0, 90, 200, 240], (12, 9, 1))
    sprite = np.pad(np.dstack([shades] * 3 + [shades * 0 + 255]), ((2, 2), (3, 3), (0, 0)))
    enlarged = flattened(sprite, WHITE).repeat(scale, 0).repeat(scale, 1)
    assert np.array_equal(convert(enlarged, cell=scale, background="auto"), sprite)


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (3, 2), (300, 300)])
def test_a_blank_picture_is_all_backdrop(shape):
    assert not clear_background(np.full((*shape, 4), 255, np.uint8), "auto").any()


def test_auto_leaves_a_cut_out_figure_alone(convert):
    assert np.array_equal(convert(figure(), background="auto"), convert(figure()))


@pytest.mark.parametrize("name", ["lighthouse", "cobbles"])
def test_auto_says_when_it_finds_no_backdrop(examples, name):
    with pytest.raises(spritewright.SpritewrightError, match="finds no plain backdrop"):
        spritewright.pixelize(getattr(examples, name), background="auto")


def test_the_outline_follows_the_figure_as_on_transparency(convert):
    options = {"size": 40, "outline": "outer"}
    found = convert(flattened(figure(), KEY), background="auto", **options)
    assert overlap(found, convert(figure(), **options)) > 0.98


@pytest.mark.parametrize("options", [{}, {"size": 16}])
def test_an_svg_loses_its_backdrop(convert, tmp_path, options):
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64">{}</svg>'
    ball = '<circle cx="32" cy="32" r="21" fill="#c33"/>'
    (tmp_path / "a.svg").write_text(svg.format(ball))
    (tmp_path / "b.svg").write_text(svg.format('<rect width="64" height="64" fill="#0f0"/>' + ball))
    found = convert(tmp_path / "b.svg", background="auto", **options)
    assert overlap(found, convert(tmp_path / "a.svg", **options)) > 0.97


def test_frames_agree_though_the_figure_covers_the_border(convert):
    near = np.full((SIDE, SIDE, 4), (*RED, 255), np.uint8)
    near[:40, :40] = 0
    drawn = [figure(), near, figure(shift=40)]
    frames = [flattened(each, KEY) for each in drawn]
    made = spritewright.pixelize_frames(frames, background="auto")
    sheet = convert(np.hstack([frames[0], *frames]), sheet=(4, 1), background="auto")
    for each, frame, part in zip(drawn, made, np.hsplit(sheet, 4)[1:], strict=True):
        assert overlap(np.array(frame.convert("RGBA")), convert(each)) > 0.98
        assert overlap(part, convert(each)) > 0.98


def test_frames_follow_a_fade_from_black_and_a_flicker():
    remover = BackgroundRemover("auto")
    assert not remover.clear(flattened(np.zeros_like(figure()), (0, 0, 0))).any()
    for backdrop in [(90, 150, 200), (100, 160, 210)]:
        assert overlap(remover.clear(flattened(figure(), backdrop)), figure()) > 0.99


def test_colorize_takes_no_colour_from_the_references_backdrop():
    lines, reference = spritewright.sketch(figure()), flattened(figure(), BACKDROPS["gradient"])
    painted = spritewright.colorize(lines, reference=reference, background="auto")
    wanted = spritewright.colorize(lines, reference=figure())
    assert np.abs(np.array(painted, int) - wanted).mean() < 2


def test_keep_loads_nothing_for_it():
    program = (
        "import sys, numpy, spritewright;"
        "spritewright.pixelize(numpy.full((8, 8, 4), 255, 'u1'));"
        "print({'scipy', 'spritewright.background'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
