import inspect
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image, ImageSequence

import spritewright
from spritewright import SpritewrightError
from spritewright.options import PixelizeOptions
from spritewright.pixelizer import Pixelizer


def test_every_form_of_a_picture_gives_the_same_bytes(convert, examples, tmp_path):
    array = examples.cobbles
    Image.fromarray(array).save(path := tmp_path / "tile.png")
    forms = [
        path,
        str(path),
        Image.open(path),
        array[..., :3],
        array / 255,
        np.asfortranarray(array),
    ]
    forms += [array.astype(np.uint16) * 257, array.astype(int)]
    assert all(np.array_equal(convert(form), convert(array)) for form in forms)


@pytest.mark.parametrize(
    ("picture", "words"),
    [
        ("missing.png", "missing.png: no such file"),
        (None, "not NoneType"),
        (np.zeros((3, 8, 8)), r"shape \(3, 8, 8\)"),
        (np.zeros((0, 8, 4), np.uint8), "no pixels"),
        (np.full((8, 8), 200.0), "from 0 to 1"),
        (np.full((8, 8), np.nan), "from 0 to 1"),
    ],
)
def test_what_is_no_picture_is_refused(picture, words):
    with pytest.raises(SpritewrightError, match=words):
        spritewright.pixelize(picture)


def test_a_truncated_pillow_image_is_refused(examples, tmp_path):
    Image.fromarray(examples.slime).save(path := tmp_path / "cut.png")
    path.write_bytes(path.read_bytes()[:900])
    with Image.open(path) as image, pytest.raises(SpritewrightError, match=r"cut\.png: damaged"):
        spritewright.pixelize(image)


def test_keywords_are_the_options():
    names = list(inspect.signature(spritewright.pixelize).parameters)
    assert set(names[1:]) == {option.name for option in PixelizeOptions.declared()}
    with pytest.raises(spritewright.OptionError, match="Did you mean palette"):
        spritewright.pixelize(np.zeros((4, 4)), pallete="db16")


@pytest.mark.parametrize("options", [{"outline_color": "000"}, {"sequence": True}])
def test_a_keyword_without_effect_is_refused(options):
    with pytest.raises(spritewright.OptionError, match="has no effect"):
        spritewright.pixelize(np.zeros((4, 4)), **options)


@pytest.fixture
def walk(tmp_path):
    """A GIF of three frames, each of one colour."""
    first, *rest = (Image.new("RGB", (8, 8), color) for color in ("red", "lime", "blue"))
    first.save(tmp_path / "walk.gif", save_all=True, append_images=rest, duration=[20, 50, 300])
    return tmp_path / "walk.gif"


@pytest.mark.parametrize(
    ("function", "options", "cure"),
    [
        ("pixelize", {}, "pixelize_frames"),
        ("depixelize", {}, "each frame"),
        ("dealias", {}, "each frame"),
        ("sketch", {}, "each frame"),
        ("colorize", {"reference": np.eye(32)}, "each frame"),
    ],
)
def test_no_function_drops_an_animations_later_frames(walk, function, options, cure):
    with pytest.raises(SpritewrightError, match=f"walk.gif: .* 3 frames; .*{cure}"):
        getattr(spritewright, function)(str(walk), **options)


def test_pixelize_frames_takes_an_animations_path(walk):
    first, *rest = spritewright.pixelize_frames(str(walk))
    first.save(saved := walk.with_name("saved.gif"), save_all=True, append_images=rest)
    with Image.open(saved) as image:
        frames = [
            (frame.size, frame.convert("RGB").getpixel((0, 0)), frame.info["duration"])
            for frame in ImageSequence.Iterator(image)
        ]
    assert frames == [
        ((2, 2), (255, 0, 0), 20),
        ((2, 2), (0, 255, 0), 50),
        ((2, 2), (0, 0, 255), 300),
    ]
    with pytest.raises(SpritewrightError, match="not in a list"):
        spritewright.pixelize_frames([walk])


def test_a_pillow_image_stands_for_its_current_frame(convert, walk):
    with Image.open(walk) as image:
        colors = [convert(frame)[0, 0, :3].tolist() for frame in ImageSequence.Iterator(image)]
    assert colors == [[255, 0, 0], [0, 255, 0], [0, 0, 255]]


def test_the_path_of_a_still_is_one_frame(repository):
    (frame,) = spritewright.pixelize_frames(repository / "examples/slime.svg", size=16)
    assert frame.size == (16, 16)


def test_a_tiny_svg_is_drawn_as_large_as_the_grid_needs(convert, colors_of, tmp_path):
    (path := tmp_path / "dot.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 4">'
        '<circle cx="2" cy="2" r="2"/></svg>'
    )
    disc = np.hypot(*(np.indices((32, 32)) - 15.5)) < 16
    assert ((convert(path, size=32)[..., 3] > 0) == disc).mean() > 0.97


def test_threads_get_the_same_bytes(convert, examples):
    with ThreadPoolExecutor(4) as threads:
        results = list(threads.map(lambda _: convert(examples.slime, colors=9), range(6)))
    assert all(np.array_equal(result, convert(examples.slime, colors=9)) for result in results)


def test_a_drawing_can_be_finished_under_other_options(convert, examples):
    later = {"palette": "db16", "dither": "bayer", "outline": "outer", "scale": "source"}
    first, second = Pixelizer(PixelizeOptions()), Pixelizer(PixelizeOptions(**later))
    assert first.drawing_key(192, 192) == second.drawing_key(192, 192)
    assert first.drawing_key(192, 192) != Pixelizer(PixelizeOptions(cell=5)).drawing_key(192, 192)
    art = second.complete(first.draw(examples.slime))
    assert np.array_equal(art.pixels, convert(examples.slime, **later))
    assert (art.offset, art.pixels.shape[:2]) == ((-4, -4), (200, 200))


def test_one_palette_serves_many_pictures_in_any_order(examples):
    pixelizer = Pixelizer(PixelizeOptions(colors=12))
    drawn = [pixelizer.draw(image) for image in (examples.slime, examples.cobbles)]
    colors = pixelizer.fit(iter(drawn)).colors
    assert len(colors) == 12
    assert np.array_equal(colors, pixelizer.fit(drawn[::-1]).colors)


def test_progress_can_cancel_part_way(examples):
    def cancel(share):
        if share > 0:
            raise InterruptedError(share)

    with pytest.raises(InterruptedError) as caught:
        Pixelizer(PixelizeOptions(cell=2)).still(np.tile(examples.lighthouse, (2, 2, 1)), cancel)
    assert caught.value.args[0] < 1


def test_a_long_stream_does_not_gather_memory(examples):
    frames = Pixelizer(PixelizeOptions(cell=1)).animate(lambda: [examples.cobbles] * 150, 150)
    tracemalloc.start()
    held = [tracemalloc.get_traced_memory()[0] for _ in frames]
    tracemalloc.stop()
    assert held[-1] <= held[0]
