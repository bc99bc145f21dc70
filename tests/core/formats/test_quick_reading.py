"""The quick ways to decode give what the usual one does."""

import struct
import threading
import zlib
from functools import partial
from unittest.mock import patch

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from spritewright.cli import main
from spritewright.errors import SpritewrightError
from spritewright.formats.ahead import one_ahead, read_ahead
from spritewright.formats.png import read_plain_png
from spritewright.formats.read import read_image, reading_early, to_rgba


def chunk(kind, body=b""):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def png(size, channels, piece=8192, rows=None, last=b"", spoil=bytes):
    """Noise, with every filter, in chunks of `piece` bytes."""
    rng = np.random.default_rng(size)
    lines = rng.integers(0, 256, (rows or size[1], 1 + size[0] * channels), np.uint8)
    lines[:, 0] %= 5
    data = spoil(zlib.compress(lines.tobytes()))
    header = struct.pack(">IIBBBBB", *size, 8, {3: 2, 4: 6}[channels], 0, 0, 0)
    pieces = b"".join(chunk(b"IDAT", data[at : at + piece]) for at in range(0, len(data), piece))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + pieces + last + chunk(b"IEND")


def usual(path):
    with Image.open(path) as image:
        return to_rgba(image)


def in_bands_of(count):
    return patch("spritewright.formats.png._BAND_BYTES", count)


@given(
    st.tuples(*[st.integers(1, 40)] * 2),
    st.sampled_from([3, 4]),
    st.integers(16, 900),
    st.sampled_from([1, 100, 700, 2**20]),
)
def test_a_plain_png_is_decoded_as_pillow_would(tmp_path_factory, size, channels, piece, band):
    (path := tmp_path_factory.mktemp("png") / "a.png").write_bytes(png(size, channels, piece))
    with Image.open(path) as image, in_bands_of(band):
        assert np.array_equal(read_plain_png(path, image), usual(path))


def test_a_rotation_after_the_pixels_is_heeded(tmp_path):
    (exif := Image.Exif())[0x0112] = 6
    (tmp_path / "a.png").write_bytes(png((5, 3), 3, last=chunk(b"eXIf", exif.tobytes()[6:])))
    assert read_image(tmp_path / "a.png").shape == (5, 3, 4)


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize("rows", [4, 12])
@pytest.mark.parametrize("band", [50, 2**20])
def test_too_few_or_too_many_rows_are_read_as_pillow_reads_them(tmp_path, channels, rows, band):
    (tmp_path / "a.png").write_bytes(png((5, 9), channels, rows=rows))
    with in_bands_of(band):
        assert np.array_equal(read_image(tmp_path / "a.png"), usual(tmp_path / "a.png"))


@pytest.mark.parametrize(
    "spoil", [lambda data: data[:900], lambda data: data[:900] + b"spoilt" + data[906:]]
)
def test_damage_in_a_later_band_is_refused(tmp_path, spoil):
    (tmp_path / "a.png").write_bytes(png((20, 20), 3, spoil=spoil))
    with in_bands_of(200), pytest.raises(SpritewrightError, match="damaged or truncated"):
        read_image(tmp_path / "a.png")


def test_an_early_picture_is_given_once_and_never_after_its_block(tmp_path):
    (path := tmp_path / "a.png").write_bytes(png((5, 3), 4))
    with reading_early(path):
        assert np.array_equal(read_image(path), usual(path))
        path.write_bytes(png((6, 3), 4))
        assert read_image(path).shape == (3, 6, 4)


@pytest.mark.parametrize("kept", [1, 0.7])
def test_the_command_reads_a_large_file_early_and_still_names_its_damage(tmp_path, kept):
    data = png((200, 200), 3)
    (source := tmp_path / "a.png").write_bytes(data[: int(kept * len(data))])
    words = "pixelize", source, "-o", tmp_path / "b.png", "--cell", 1, "--colors", "all"
    said = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False).output
    if kept == 1:
        assert np.array_equal(read_image(tmp_path / "b.png"), usual(source))
    else:
        assert said.startswith(f"Error: {source}: damaged or truncated")


def test_opening_the_networks_during_the_decoding_changes_no_result(tmp_path, monkeypatch):
    (source := tmp_path / "a.png").write_bytes(png((60, 40), 3))
    for is_slow in (False, True):
        monkeypatch.setattr("spritewright.formats.early.is_under_way", partial(bool, is_slow))
        words = "pixelize", source, "-o", tmp_path / f"{is_slow}.png", "--size", 16
        assert CliRunner().invoke(main, list(map(str, words))).exit_code == 0
    assert (tmp_path / "True.png").read_bytes() == (tmp_path / "False.png").read_bytes()


@pytest.mark.parametrize("ahead", [read_ahead, lambda read, sources: one_ahead(map(read, sources))])
def test_frames_come_in_order_a_little_ahead_until_one_fails(ahead):
    begun, seen = [threading.Event() for _ in range(20)], []

    def read(number):
        begun[number].set()
        if number == 9:
            raise SpritewrightError("the tenth")
        return number

    with pytest.raises(SpritewrightError, match="the tenth"):
        for number in ahead(read, range(20)):
            assert begun[number + 1].wait(60)
            assert not begun[number + 3].is_set()
            seen.append(number)
    assert seen == [*range(9)]
