import subprocess
import sys
from threading import Timer

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from spritewright.errors import SpritewrightError
from spritewright.formats.atomic import replacing, write_atomically
from spritewright.formats.picture import to_image
from spritewright.formats.read import read_image
from spritewright.formats.write import write_image

PALETTE = np.array([[255, 0, 77], [0, 0, 0], [9, 9, 9], [0, 0, 0], [29, 43, 83]], np.uint8)
SPRITE = np.array([[[29, 43, 83, 255], [0, 0, 0, 0], [0, 0, 0, 255]]], np.uint8)


@given(st.integers(1, 400), st.sampled_from([(255,), (0, 255), (0, 90, 255)]), st.integers(0, 300))
def test_an_image_holds_exactly_its_pixels(count, alphas, palette_size):
    random = np.random.default_rng(count)
    pixels = random.integers(0, 256, (1, count, 4), np.uint8)
    pixels[..., 3] = random.choice(alphas, count)
    visible = pixels * (pixels[..., 3:] > 0)
    image = to_image(pixels, pixels[0, :palette_size, :3] if palette_size else None)
    result = np.asarray(image.convert("RGBA"))
    assert np.array_equal(result * (result[..., 3:] > 0), visible)
    assert (image.mode == "P") == (len(np.unique(visible[0], axis=0)) <= 256)


@pytest.mark.parametrize("name", ["a.png", "a.gif"])
def test_indices_are_the_palettes_own(tmp_path, name):
    write_image(tmp_path / name, SPRITE, PALETTE)
    with Image.open(tmp_path / name) as image:
        assert np.asarray(image).tolist() == [[4, 5, 1]]
        assert image.getpalette()[:15] == PALETTE.ravel().tolist()
        assert image.info["transparency"] == 5


@pytest.mark.parametrize("name", ["a.png", "a.gif"])
@pytest.mark.parametrize("size", [256, 300])
@pytest.mark.parametrize("indices", [[7, 200], [0, 254, 255], [*range(1, 256)]], ids=len)
def test_a_full_palette_keeps_its_indices_beside_transparency(tmp_path, name, size, indices):
    palette = np.array([(n % 256, n // 256, 90) for n in range(size)], np.uint8)
    sprite = np.array([[*((*palette[n], 255) for n in indices), (0, 0, 0, 0)]], np.uint8)
    write_image(tmp_path / name, sprite, palette)
    with Image.open(tmp_path / name) as image:
        clear = max(set(range(256)) - set(indices))
        assert np.asarray(image).tolist() == [[*indices, clear]]
        assert image.info["transparency"] == clear
        assert image.getpalette() == palette[:256].ravel().tolist()


@pytest.mark.parametrize("seed", range(10))
def test_each_of_256_colours_gets_its_own_index(seed):
    pixels = np.random.default_rng(seed).integers(0, 256, (1, 256, 4), np.uint8)
    pixels[..., 3] = 255
    assert np.asarray(to_image(pixels, pixels[0, :, :3])).tolist() == [[*range(256)]]


def test_a_repeated_colour_gives_every_sprite_the_same_clear_index():
    palette = np.array([(n, 0, 90) for n in range(256)], np.uint8)
    palette[100] = palette[3]
    for index in (3, 255):
        image = to_image(np.array([[(*palette[index], 255), (0, 0, 0, 0)]], np.uint8), palette)
        assert np.asarray(image).tolist() == [[index, 100]]


@pytest.mark.parametrize("name", ["a.PNG", "a.gif", "a.webp", "a.tga", "a.tif"])
def test_every_still_format_is_lossless(tmp_path, name):
    write_image(tmp_path / name, SPRITE)
    result = read_image(tmp_path / name)
    assert np.array_equal(result * (result[..., 3:] > 0), SPRITE)


@pytest.mark.parametrize(("name", "cause"), [("a.jpg", "blur"), ("a.bmp", "transparency")])
def test_a_format_that_would_spoil_the_art_is_refused(tmp_path, name, cause):
    with pytest.raises(SpritewrightError, match=cause):
        write_image(tmp_path / name, SPRITE)
    assert not list(tmp_path.iterdir())


def test_an_interrupted_write_keeps_the_old_file(tmp_path):
    write_atomically(tmp_path / "a", b"old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "a") as draft:
        draft.write_bytes(b"ne")
        raise KeyboardInterrupt
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.needs("limits on a process")
def test_running_out_of_room_keeps_the_old_file(tmp_path):
    (tmp_path / "a").write_bytes(b"old")
    script = """
import pathlib, resource
from spritewright.formats.atomic import write_atomically
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
write_atomically(pathlib.Path("a"), bytes(1000))
"""
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert b"FileError: a: cannot be written" in run.stderr
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.needs("symbolic links")
def test_links_and_permissions_survive(tmp_path):
    write_atomically(tmp_path / "deep/real", b"old")
    (tmp_path / "deep/real").chmod(0o640)
    mode = (tmp_path / "deep/real").stat().st_mode
    (tmp_path / "link").symlink_to("deep/real")
    write_atomically(tmp_path / "link", b"new")
    assert (tmp_path / "deep/real").read_bytes() == b"new"
    assert (tmp_path / "deep/real").stat().st_mode == mode


def test_a_file_is_replaced_once_another_program_lets_go_of_it(tmp_path):
    write_atomically(tmp_path / "a", b"old")
    with (tmp_path / "a").open("rb") as held:
        Timer(0.1, held.close).start()
        write_atomically(tmp_path / "a", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]


@pytest.mark.needs("Windows")
def test_a_file_that_stays_open_or_is_read_only_is_named_and_leaves_no_draft(tmp_path):
    write_atomically(path := tmp_path / "a", b"old")
    with path.open("rb"), pytest.raises(SpritewrightError, match="another program has it open"):
        write_atomically(path, b"new")
    path.chmod(0o444)
    with pytest.raises(SpritewrightError, match="a: cannot be written: it is marked read-only"):
        write_atomically(path, b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
