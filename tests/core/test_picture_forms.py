"""Pillow images and file objects, wherever a picture is taken."""

import gzip
import io
import tempfile
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image

import spritewright
from spritewright import OptionError, SpritewrightError
from spritewright.formats.animation import Animation, Frame
from spritewright.formats.write import write_animation, write_image


class Stream:
    """As a download is: it has no name, and can be read only once."""

    def __init__(self, data):
        self.read = io.BytesIO(data).read


def encoded(image, form="PNG", **more):
    image.save(file := io.BytesIO(), form, **more)
    return file  # It stands at its end.


@pytest.fixture(scope="module")
def sprite(examples):
    return spritewright.pixelize(examples.slime, size=24, colors=6, scale=3)


@pytest.mark.parametrize("option", ["like", "palette"])
def test_a_result_serves_as_its_file_does(convert, colors_of, examples, sprite, tmp_path, option):
    sprite.save(path := tmp_path / "sprite.png")
    expected = convert(examples.cobbles, **{option: path})
    array = np.asarray(sprite.convert("RGBA"))
    assert colors_of(expected) <= colors_of(array)
    assert len(expected) == {"like": 43, "palette": 32}[option]
    for form in (sprite, array, encoded(sprite), Stream(path.read_bytes())):
        assert np.array_equal(convert(examples.cobbles, **{option: form}), expected)


def test_snap_takes_a_picture_as_its_palette(colors_of, sprite):
    inks = np.array([[[0, 0, 0], [255, 255, 255]]], np.uint8)
    snapped = spritewright.snap(sprite, palette=inks).convert("RGBA")
    assert colors_of(np.asarray(snapped)) == {(0, 0, 0), (255, 255, 255)}


def test_a_palette_may_still_be_an_array_of_colours_or_an_open_text(convert, examples):
    expected = convert(examples.slime, cell=1, palette=["000000", "ff004d"])
    text = "000000\nff004d\n"
    for form in (np.array([[0, 0, 0], [255, 0, 77]]), io.StringIO(text), Stream(text.encode())):
        assert np.array_equal(convert(examples.slime, cell=1, palette=form), expected)


def test_a_reference_may_be_a_result_or_a_file_object(sprite):
    lines = spritewright.sketch(encoded(sprite))
    forms = sprite, encoded(sprite)
    first, second = (spritewright.colorize(encoded(lines), reference=form) for form in forms)
    assert first.tobytes() == second.tobytes() != lines.tobytes()


@pytest.mark.parametrize("suffix", [".png", ".gif", ".webp", ".tga", ".tif", ".aseprite"])
def test_a_file_object_gives_what_its_path_does(convert, sprite, tmp_path, suffix):
    write_image(path := tmp_path / f"a{suffix}", np.asarray(sprite.convert("RGBA")))
    expected = convert(path, cell=1)
    with path.open("rb") as file:
        for form in (file, file, Stream(path.read_bytes())):
            assert np.array_equal(convert(form, cell=1), expected)


def test_an_svg_without_a_name_is_still_drawn_as_large_as_needed(convert, repository):
    path = repository / "examples/slime.svg"
    data = path.read_bytes()
    for form in (data, b"<!-- hello -->" + data[data.index(b"<svg") :], gzip.compress(data)):
        assert np.array_equal(convert(io.BytesIO(form), size=16), convert(path, size=16))


@pytest.mark.parametrize("suffix", [".gif", ".aseprite", ".mkv"])
def test_a_file_object_may_be_an_animation(tmp_path, suffix):
    if suffix == ".mkv":
        pytest.importorskip("av")
    frames = [Frame(np.full((8, 8, 4), (n, 0, 0, 255), np.uint8), Fraction(1)) for n in (0, 250)]
    write_animation(path := tmp_path / f"a{suffix}", Animation(lambda: iter(frames), 2))
    results = spritewright.pixelize_frames(io.BytesIO(path.read_bytes()), cell=1)
    assert [one.convert("RGB").getpixel((0, 0))[0] for one in results] == [0, 250]
    assert results[0].info["duration"] == 1000
    with pytest.raises(SpritewrightError, match=r"^the file object: this is an animation of 2"):
        spritewright.pixelize(Stream(path.read_bytes()))


def test_a_bad_file_object_is_named_and_leaves_no_copy(sprite, tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    (path := tmp_path / "cut.png").write_bytes(encoded(sprite).getvalue()[:150])
    for mode, cause in (("rb", "damaged"), ("r", "it is open as text"), ("ab", "cannot be read")):
        with path.open(mode) as file, pytest.raises(SpritewrightError) as raised:
            spritewright.pixelize(file)
        assert str(raised.value).startswith(f"{path}: {cause}")
    with pytest.raises(SpritewrightError, match="closed file"):
        spritewright.pixelize(file)
    with pytest.raises(SpritewrightError, match=r"^the file object: the file is empty"):
        spritewright.pixelize(io.BytesIO())
    assert not list(folder.iterdir())


def test_a_stream_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("spritewright.formats.file_objects.MAX_FILE_OBJECT_BYTES", 100)
    with pytest.raises(SpritewrightError, match="limit of 100 bytes in a file object"):
        spritewright.pixelize(Stream(bytes(101)))


@pytest.mark.parametrize("option", ["like", "palette"])
def test_a_clear_picture_is_blamed_on_its_option(sprite, option):
    with pytest.raises(OptionError, match=f"^Option {option}: .*transparent"):
        spritewright.pixelize(sprite, **{option: Image.new("RGBA", (4, 4))})
