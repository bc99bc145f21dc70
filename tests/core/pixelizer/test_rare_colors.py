"""A colour that shows in one frame of a long animation."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import spritewright
from spritewright.convert import draw_samples, pixelize_file
from spritewright.formats.animated import read_animation
from spritewright.formats.animation import Animation, Frame
from spritewright.formats.read import read_image
from spritewright.formats.write import write_animation
from spritewright.hosts.bundle import this_installation
from spritewright.options import PixelizeOptions
from spritewright.pixelizer import SAMPLED_FRAMES, Animator, Pixelizer, animator
from spritewright.worker.client import Worker

COUNT, FLASH, RED = 200, 104, (230, 20, 30)
BLUE = np.full((48, 48, 4), (40, 70, 140, 255), np.uint8)


def flashing(ground=lambda index: BLUE, color=RED, count=COUNT):
    """A ball, in `color` for one frame that an even sample of the frames would miss."""
    assert FLASH not in np.linspace(0, count - 1, SAMPLED_FRAMES).round()
    for index in range(count):
        frame = ground(index).copy()
        y, x = np.ogrid[: len(frame), : frame.shape[1]]
        frame[np.hypot(y - 24, x - 24) < 10, :3] = color if index == FLASH else (240, 240, 230)
        yield frame


def footage(index):
    """Grainy, and rich enough to fill any palette, though it has no red."""
    y, x = np.mgrid[:96, :128]
    waves = [np.sin(x / 9 + index / 7), np.sin(y / 7 - index / 11), np.sin((x + y) / 13 + index)]
    colors = np.dstack(waves) * (50, 80, 100) + (70, 150, 130)
    colors += np.random.default_rng(index).normal(0, 3, colors.shape)
    return np.dstack([colors.clip(0, 255), np.full(x.shape, 255)]).astype(np.uint8)


def ball_in_flash(decode, count=COUNT, **options):
    pixelizer = Pixelizer(PixelizeOptions(cell=4, **options))
    frames = [art.pixels for art in pixelizer.animate(decode, count)]
    return frames[FLASH][6, 6, :3].astype(int)


@pytest.mark.parametrize("options", [{}, {"colors": 4}], ids=str)
@pytest.mark.parametrize("color", [RED, (243, 242, 232)], ids=["red", "nearly as before"])
def test_a_flat_colour_is_kept_exactly(options, color):
    assert tuple(ball_in_flash(lambda: flashing(color=color), **options)) == color


@pytest.mark.parametrize("options", [{}, {"colors": 32}], ids=str)
def test_a_grainy_flash_is_kept_in_footage_that_fills_the_palette(options):
    def decode():
        grain = np.random.default_rng(0).integers(0, 7, (96, 128, 4), np.uint8)
        grain[..., 3] = 0
        return (np.maximum(frame, grain) - grain for frame in flashing(footage, count=400))

    assert abs(ball_in_flash(decode, 400, **options) - RED).max() <= 16


@pytest.mark.parametrize("options", [{}, {"colors": 32}], ids=str)
def test_a_muted_flat_flash_is_kept_among_colours_much_like_it(options):
    muted = (60, 140, 90)
    assert tuple(ball_in_flash(lambda: flashing(footage, muted), **options)) == muted


def test_a_speck_of_the_colour_in_every_frame_does_not_hide_the_flash():
    specked = BLUE.copy()
    specked[::8, 3, :3] = RED
    assert tuple(ball_in_flash(lambda: flashing(lambda index: specked))) == RED


def test_pixel_art_keeps_a_lone_pixel_that_differs_by_one_level():
    frames = np.repeat(BLUE[None, :4, :4], COUNT, 0)
    frames[FLASH, 1, 2, 0] += 1
    arts = Pixelizer(PixelizeOptions(cell=1)).animate(lambda: frames, COUNT)
    assert np.array_equal([art.pixels for art in arts], frames)


def test_only_frames_with_something_new_are_drawn_for_the_palette():
    drawn = list(Animator(Pixelizer(PixelizeOptions())).sample(flashing(), COUNT))
    assert drawn[FLASH] is not None
    assert sum(picture is not None for picture in drawn) == SAMPLED_FRAMES + 1


def test_a_drawing_that_there_is_no_room_to_hold_still_counts(monkeypatch):
    monkeypatch.setattr(animator, "_HELD_BYTES", 0)
    assert tuple(ball_in_flash(flashing)) == RED


@pytest.fixture
def film(tmp_path):
    frames = [Frame(pixels, Fraction(1, 25)) for pixels in flashing()]
    write_animation(tmp_path / "in.gif", Animation(lambda: iter(frames), COUNT))
    return tmp_path / "in.gif"


def test_a_file_keeps_it(tmp_path, film):
    pixelize_file(film, tmp_path / "out.gif", Pixelizer(PixelizeOptions(cell=4)))
    assert tuple(list(read_animation(tmp_path / "out.gif"))[FLASH].pixels[6, 6, :3]) == RED


def test_a_shared_palette_has_it(film):
    pixelizer = Pixelizer(PixelizeOptions(cell=1, colors=8))
    assert list(RED) in pixelizer.fit(draw_samples(film, pixelizer)).colors.tolist()


def test_like_takes_the_colours_of_every_frame(film):
    art = spritewright.pixelize(Image.new("RGB", (4, 4), RED), cell=1, like=film)
    assert art.convert("RGB").getpixel((0, 0)) == RED


def test_a_rendered_shot_keeps_it(tmp_path):
    sources, outputs = ([f"{tmp_path}/{kind}{n}.png" for n in range(COUNT)] for kind in "ab")
    for source, frame in zip(sources, flashing(), strict=True):
        Image.fromarray(frame).save(source)
    fields = {"options": {"cell": 4}, "sources": sources, "outputs": outputs}
    with Worker(this_installation("blender")) as worker:
        list(worker.send("finish", fields).replies())
    assert tuple(read_image(Path(outputs[FLASH]))[6, 6, :3]) == RED
