import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageSequence

import spritewright
from spritewright import OptionError, SpritewrightError
from spritewright.grid.placing import shared_canvas
from spritewright.grid.scaling import scale_of
from spritewright.options import PixelizeOptions
from spritewright.pixelizer import SAMPLED_FRAMES, Pixelizer

RED, BLUE, GOLD = (220, 40, 40, 255), (40, 60, 200, 255), (250, 200, 20, 255)


def smooth(size, paint):
    """`paint` draws at four times the `size`, so that edges are anti-aliased."""
    image = Image.new("RGBA", (4 * size[0], 4 * size[1]))
    paint(ImageDraw.Draw(image))
    return np.array(image.reduce(4))


def hero(body, margins=(0, 0, 0, 0), backdrop=None):
    """A red head of 66 pixels on `body` pixels of blue, which end in a pointed foot."""

    def paint(draw):
        draw.polygon([(70, 200), (194, 200), (150, 4 * (66 + body))], BLUE)
        draw.ellipse((0, 0, 263, 263), RED)

    left, top, right, bottom = margins
    pixels = np.pad(smooth((66, 66 + body), paint), ((top, bottom), (left, right), (0, 0)))
    if backdrop is None:
        return pixels
    behind = Image.new("RGBA", pixels.shape[1::-1], backdrop)
    return np.array(Image.alpha_composite(behind, Image.fromarray(pixels)))


def block(size, box, color=RED):
    pixels = np.zeros((size[1], size[0], 4), np.uint8)
    pixels[box[1] : box[3], box[0] : box[2]] = color
    return pixels


def bounds(pixels):
    mask = pixels if pixels.ndim == 2 else pixels[..., 3] > 0
    return Image.fromarray(mask).getbbox()


def convert_all(frames, **options):
    return [np.array(i.convert("RGBA")) for i in spritewright.pixelize_frames(frames, **options)]


def star(draw):
    corners = ((n * np.pi / 5, 100 if n % 2 else 300) for n in range(10))
    draw.polygon([(450 + r * np.sin(a), 400 - r * np.cos(a)) for a, r in corners], GOLD)


def shadowed(draw):
    draw.ellipse((120, 560, 760, 640), (0, 0, 0, 70))
    draw.ellipse((200, 150, 650, 600), GOLD)


@pytest.mark.parametrize("paint", [star, shadowed])
@pytest.mark.parametrize("size", [9, 16, 27, "x16", "x45", 110])
def test_a_trimmed_figure_reaches_every_side(convert, paint, size):
    result = convert(smooth((225, 200), paint), size=size, trim=True)
    assert bounds(result) == (0, 0, result.shape[1], result.shape[0])
    assert int(str(size).lstrip("x")) == result.shape[0 if "x" in str(size) else 1]


def test_margins_and_their_haze_make_no_difference_once_trimmed(convert):
    loose = hero(26, (40, 7, 3, 19))
    loose[1, 1] = 9, 9, 9, 4
    tight = convert(hero(26), size="32x32", trim=True)
    assert np.array_equal(convert(loose, size="32x32", trim=True), tight)


def test_a_backdrop_is_cleared_before_the_trim(convert):
    result = convert(hero(26, (40,) * 4, "white"), size="x24", trim=True, background="auto")
    assert bounds(result) == (0, 0, 17, 24)


def test_a_trimmed_rectangle_is_still_outlined(convert):
    options = {"size": "10x10", "trim": True, "outline": "outer", "outline_color": "000"}
    result = convert(block((90, 90), (20, 10, 52, 42)), **options)
    assert (result[1:-1, 1:-1] == RED).all()
    assert (result[0, 1:-1] == (0, 0, 0, 255)).all()


def test_trimmed_pixel_art_is_only_cropped(convert):
    art = np.random.default_rng(0).choice(np.array([RED, BLUE], np.uint8), (5, 7))
    enlarged = np.pad(art.repeat(4, 0).repeat(4, 1), ((3, 9), (6, 1), (0, 0)))
    assert np.array_equal(convert(enlarged, trim=True), art)
    assert np.array_equal(convert(enlarged, trim=True, scale="source"), enlarged)


def test_a_blank_picture_is_left_whole(convert):
    assert convert(np.zeros((16, 32, 4), np.uint8), trim=True).shape == (4, 8, 4)


def test_a_seamless_axis_is_not_trimmed(convert):
    result = convert(block((32, 32), (8, 8, 16, 24)), trim=True, wrap="x")
    assert (result.shape[:2], bounds(result)) == ((4, 8), (2, 0, 4, 4))


def test_an_svg_is_trimmed_finer_than_its_own_pixels(convert, tmp_path):
    shapes = '<path d="M1.25 1.5h.5v1h-.5z" fill="red"/><path d="M1.75 1.5h.5v1h-.5z" fill="blue"/>'
    (tmp_path / "a.svg").write_text(f'<svg width="4" height="4">{shapes}</svg>')
    result = convert(tmp_path / "a.svg", size=16, trim=True)
    assert (result[:, :8] == (255, 0, 0, 255)).all()
    assert (result[:, 8:] == (0, 0, 255, 255)).all()


@pytest.mark.parametrize(
    ("anchor", "pivot", "tall", "wide"),
    [
        (None, (0.5, 0.5), 2, 2),
        ("top", (0.5, 0), 2, 0),
        ("right", (1, 0.5), 5, 2),
        ("bottom-left", (0, 1), 0, 5),
    ],
)
def test_the_anchor_places_a_picture_and_is_its_pivot(convert, anchor, pivot, tall, wide):
    picture, options = np.full((40, 20, 4), RED, np.uint8), {"size": "10x10", "anchor": anchor}
    assert bounds(convert(picture, **options)) == (tall, 0, tall + 5, 10)
    assert bounds(convert(picture.swapaxes(0, 1), **options)) == (0, wide, 10, wide + 5)
    assert PixelizeOptions(anchor=anchor).pivot == pivot


@pytest.mark.parametrize(("anchor", "first"), [("left", 0), ("center", 8), ("bottom-right", 16)])
def test_cover_fills_the_size_with_the_part_at_the_anchor(convert, anchor, first):
    art = np.random.default_rng(0).choice(np.array([RED, BLUE], np.uint8), (8, 24))
    result = convert(art.repeat(4, 0).repeat(4, 1), size="8x8", fit="cover", anchor=anchor)
    assert np.array_equal(result, art[:, first : first + 8])


def test_cover_does_not_break_a_tile(convert):
    with pytest.raises(OptionError, match="would crop a seamless tile"):
        convert(np.zeros((16, 32, 4), np.uint8), size="8x8", fit="cover", wrap="x")


@pytest.mark.parametrize("side", [16, 24, 32, 45])
@pytest.mark.parametrize("trim", [False, True])
def test_poses_keep_the_size_of_their_head_and_stand_on_one_row(side, trim):
    poses = [hero(body, (trim * body, trim * 5, 0, trim * body)) for body in (26, 9, 28, 17)]
    results = convert_all(poses, size=(side, side), together=True, trim=trim)
    assert {(result.shape[:2], bounds(result)[3]) for result in results} == {((side, side), side)}
    assert bounds(results[2])[1] == 0
    heads = np.array([bounds(result[..., 0] > 128) for result in results])
    assert len({*(heads[:, 2] - heads[:, 0])}) == 1
    assert np.abs(heads[:, 3] - heads[:, 1] - 66 * side / 94).max() <= 1


@pytest.mark.parametrize("floor", range(4, 11))
def test_untrimmed_poses_keep_their_height_above_the_floor(floor):
    poses = [hero(body, (9, 40 - body, 9, floor)) for body in (26, 9, 17)]
    *standing, jumping = convert_all(
        [*poses, hero(17, (9, 3, 9, floor + 20))], size="x32", together=True
    )
    (row,) = {bounds(result)[3] for result in standing}
    assert row - bounds(jumping)[3] in (5, 6)


def test_poses_and_animations_share_a_palette_and_an_anchor():
    hop = [block((40, 40), (0, top, 8, top + 8), BLUE) for top in (0, 8)]
    poses = [block((32, 32), (0, 0, 32, 32)), hop, block((8, 8), (0, 0, 0, 0))]
    options = {"together": True, "trim": True, "anchor": "center"}
    boxes = [bounds(result) for result in convert_all(poses, **options)]
    assert boxes == [(0, 0, 8, 8), (3, 2, 5, 4), (3, 4, 5, 6), None]
    images = spritewright.pixelize_frames(poses, colors=1, **options)
    shown = {color for image in images for _, color in image.convert("RGBA").getcolors()}
    assert len({color for color in shown if color[3]}) == 1


def test_only_a_pose_that_outgrows_the_canvas_changes_the_scale():
    options = PixelizeOptions(size=(32, 32), together=True)

    def cell(*bodies):
        extents = [Pixelizer(options).measure(lambda body=body: [hero(body)]) for body in bodies]
        return scale_of(shared_canvas(extents, options), options).cell

    assert (cell(30), cell(30, 9), cell(9, 62, 30)) == (3, 3, 4)


@pytest.mark.parametrize("count", [3, SAMPLED_FRAMES + 5])
def test_a_trimmed_animation_keeps_its_motion(count):
    frames = [block((260, 40), (8 + 4 * n, 12, 16 + 4 * n, 20)) for n in range(count)]
    arts = Pixelizer(PixelizeOptions(trim=True)).animate(lambda: frames, count)
    found = [(art.pixels.shape[:2], bounds(art.pixels)) for art in arts]
    assert found == [((2, count + 1), (n, 0, n + 2, 2)) for n in range(count)]


@pytest.mark.parametrize("count", [3, SAMPLED_FRAMES + 5])
@pytest.mark.parametrize(("anchor", "box"), [(None, (1, 1, 3, 3)), ("bottom-left", (0, 2, 2, 4))])
def test_frames_that_differ_in_size_are_aligned_by_the_anchor(count, anchor, box):
    frames = [np.full((8, 8, 4), RED, np.uint8)] * count
    frames[-2] = np.full((16, 16, 4), RED, np.uint8)
    arts = list(Pixelizer(PixelizeOptions(anchor=anchor)).animate(lambda: frames, count))
    assert [bounds(art.pixels) for art in arts] == [*[box] * (count - 2), (0, 0, 4, 4), box]
    assert np.array_equal(convert_all(frames, anchor=anchor), [art.pixels for art in arts])


def test_unequal_frames_lose_their_backdrop_before_they_are_aligned():
    frames = [hero(26, (margin,) * 4, "white") for margin in (12, 20)]
    first, second = convert_all(frames, background="auto")
    assert np.array_equal(first, second)
    assert not first[:4].any()


def test_the_frames_of_sheets_cannot_differ_in_size():
    with pytest.raises(SpritewrightError, match="frames differ in size"):
        convert_all([np.zeros((8, 8), np.uint8), np.zeros((8, 10), np.uint8)], sheet="2x1")


def test_every_form_of_an_animation_is_trimmed_alike():
    frames = [block((40, 40), (8 + 4 * n, 12, 16 + 4 * n, 20)) for n in range(3)]
    first, *rest = map(Image.fromarray, frames)
    first.save(file := io.BytesIO(), "PNG", save_all=True, append_images=rest, duration=70)
    wanted = convert_all(frames, trim=True)
    assert np.array_equal(convert_all(file, trim=True), wanted)
    assert np.array_equal(convert_all(ImageSequence.Iterator(Image.open(file)), trim=True), wanted)
    posed = spritewright.pixelize_frames([frames[0], file], trim=True, together=True)
    assert np.array_equal([image.convert("RGBA") for image in posed[1:]], wanted)
    assert [image.info.get("duration") for image in posed] == [None, 70, 70, 70]


def spaced(frame, across, down, margin, gap):
    unit = np.pad(frame, ((0, gap), (0, gap), (0, 0)))
    tiled = np.tile(unit, (down, across, 1))
    return np.pad(
        tiled[: len(tiled) - gap, : tiled.shape[1] - gap], ((margin,) * 2,) * 2 + ((0, 0),)
    )


@pytest.mark.parametrize(
    ("margin", "gap", "cells"), [(0, 4, (0, 1)), (7, 2, (2, 1)), (1, 1, (0, 0))]
)
@pytest.mark.parametrize("options", [{}, {"outline": "outer"}, {"trim": True}])
def test_a_sheet_keeps_its_margin_and_gaps_in_whole_cells(convert, margin, gap, cells, options):
    frame = hero(10, (3, 2, 3, 2))
    sheet = spaced(frame, 3, 2, margin, gap)
    result = convert(sheet, sheet="3x2", sheet_margin=margin, sheet_gap=gap, **options)
    closed = convert(spaced(frame, 3, 2, 0, 0), sheet="3x2", **options)
    one = closed[: len(closed) // 2, : closed.shape[1] // 3]
    assert np.array_equal(result, spaced(one, 3, 2, *cells))


def test_at_the_sources_scale_a_sheets_frames_stay_where_they_were(convert):
    sheet = spaced(block((16, 16), (0, 0, 16, 12)), 3, 2, 5, 1)
    result = convert(sheet, sheet="3x2", sheet_margin=5, sheet_gap=1, scale="source")
    assert np.array_equal(result, sheet)


def test_gaps_that_leave_no_room_are_refused(convert):
    with pytest.raises(OptionError, match="give a smaller sheet-margin or sheet-gap"):
        convert(np.zeros((16, 32, 4), np.uint8), sheet="4x1", sheet_gap=10)
