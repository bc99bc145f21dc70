import base64
import csv
import gzip
import io
import shutil
import struct
import subprocess
import sys
import zipfile
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps
from psd_tools import PSDImage

from spritewright.errors import SpritewrightError
from spritewright.formats import srgb
from spritewright.formats.read import read_image, to_rgba
from spritewright.formats.svg import read_svg

NOISE = np.random.default_rng(0).integers(0, 256, (9, 14, 4), np.uint8)
EXOTIC = {"tiff/12bit.cropped.tif": "12-bit", "tiff/tiff_16bit_RGBa.tiff": "premultiplied"}


def encoded(image, form="PNG", **settings):
    file = io.BytesIO()
    image.save(file, form, **settings)
    return file.getvalue()


def refusal(path):
    with pytest.raises(SpritewrightError) as caught:
        read_image(path)
    message = str(caught.value)
    assert message.startswith(f"{path}: ")
    assert "\n" not in message
    return message.removeprefix(str(path))


def test_every_reference_file_matches_its_expected_decode(shared):
    folder = shared / "formats"
    rows = csv.DictReader((folder / "EXPECTED.tsv").read_text().splitlines(), delimiter="\t")
    tolerances = {row["file"]: row["tolerance"] for row in rows if row["has_expected"] == "yes"}
    assert len(tolerances) > 200
    for name, tolerance in tolerances.items():
        if name in EXOTIC:
            assert EXOTIC[name] in refusal(folder / name)
            continue
        expected = np.asarray(Image.open(folder / "expected" / f"{name}.png").convert("RGBA"))
        error = abs(read_image(folder / name).astype(int) - expected)
        error[expected[..., 3] == 0, :3] = 0
        assert error.max() <= int(tolerance), name


@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_rotation_is_applied_across_bands(orientation, monkeypatch):
    monkeypatch.setattr(srgb, "_BAND_PIXELS", 30)
    exif = Image.Exif()
    exif[0x0112] = orientation
    image = Image.open(io.BytesIO(encoded(Image.fromarray(NOISE), exif=exif)))
    assert np.array_equal(to_rgba(image), ImageOps.exif_transpose(image))


def test_rgb_is_opaque_whatever_pillow_keeps_in_its_fourth_byte():
    image = Image.new("RGB", (3, 2))
    image.paste(Image.new("RGBA", (3, 2), (10, 20, 30, 40)))
    assert (to_rgba(image) == (10, 20, 30, 255)).all()


def test_16_bit_grey_is_scaled_and_keeps_its_colour_key(tmp_path):
    deep = Image.fromarray(np.array([[0, 0x8080, 0x8081, 0xFFFF]], np.uint16))
    deep.save(tmp_path / "deep.png", transparency=0x8081)
    pixels = read_image(tmp_path / "deep.png")
    assert pixels[0, :, 0].tolist() == [0, 128, 128, 255]
    assert pixels[0, :, 3].tolist() == [255, 255, 0, 255]


@pytest.mark.parametrize(
    "profile", [ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(), b"damaged"]
)
def test_an_srgb_or_damaged_profile_moves_no_colour(profile):
    image = Image.open(io.BytesIO(encoded(Image.fromarray(NOISE), icc_profile=profile)))
    assert np.array_equal(to_rgba(image), NOISE)


@pytest.mark.parametrize("name", ["勇者 héros.PNG", "really a png.jpg", "no extension"])
def test_the_content_counts_and_not_the_name(tmp_path, name):
    (tmp_path / name).write_bytes(encoded(Image.fromarray(NOISE)))
    assert np.array_equal(read_image(tmp_path / name), NOISE)


def test_an_archive_gives_its_flattened_picture(tmp_path):
    with zipfile.ZipFile(tmp_path / "art.KRA", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mergedimage.png", encoded(Image.fromarray(NOISE)))
    assert np.array_equal(read_image(tmp_path / "art.KRA"), NOISE)


def test_a_psd_is_read_whole_or_refused(tmp_path):
    PSDImage.frompil(Image.fromarray(NOISE[..., :3])).save(tmp_path / "a.psd")
    assert np.array_equal(read_image(tmp_path / "a.psd")[..., :3], NOISE[..., :3])
    (tmp_path / "a.psd").write_bytes((tmp_path / "a.psd").read_bytes()[:-100])
    assert "truncated" in refusal(tmp_path / "a.psd")


CUT_OUT = np.where(NOISE[..., 3] > 99, 255, 0).astype(np.uint8)


@pytest.mark.parametrize("rle", [False, True])
@pytest.mark.parametrize(
    ("bits", "stored", "alpha"),
    [(0, 0, 255), (0, 128, 255), (0, NOISE[..., 3], 255), (0, CUT_OUT, CUT_OUT), (8, 0, 0)],
    ids=["zeros", "filler", "junk", "undeclared cut-out", "declared"],
)
def test_a_tga_without_alpha_bits_is_opaque(tmp_path, rle, bits, stored, alpha):
    pixels = NOISE.copy()
    pixels[..., 3] = stored
    data = bytearray(encoded(Image.fromarray(pixels), "TGA", rle=rle))
    data[17] = data[17] & 0xF0 | bits
    (tmp_path / "a.tga").write_bytes(data)
    pixels[..., 3] = alpha
    assert np.array_equal(read_image(tmp_path / "a.tga"), pixels)


@pytest.mark.parametrize("down", [1, -1])
@pytest.mark.parametrize(("stored", "alpha"), [(0, 255), (NOISE[..., 3], NOISE[..., 3])])
def test_a_bmps_fourth_bytes_are_alpha_unless_all_are_zero(tmp_path, down, stored, alpha):
    pixels = NOISE.copy()
    pixels[..., 3] = stored
    header = b"BM" + struct.pack("<I4xIIiiHH24x", 54 + pixels.size, 54, 40, 14, -9 * down, 1, 32)
    (tmp_path / "a.bmp").write_bytes(header + pixels[::down, :, [2, 1, 0, 3]].tobytes())
    pixels[..., 3] = alpha
    assert np.array_equal(read_image(tmp_path / "a.bmp"), pixels)


@pytest.mark.parametrize(("subfile_type", "is_told"), [(0, True), (2, True), (1, False)])
def test_a_tiffs_later_pages_are_told_of_but_no_thumbnail(tmp_path, caplog, subfile_type, is_told):
    later = Image.new("RGB", (3, 3))
    later.encoderinfo = {"tiffinfo": {254: subfile_type}}
    Image.fromarray(NOISE).save(tmp_path / "a.tif", save_all=True, append_images=[later])
    assert np.array_equal(read_image(tmp_path / "a.tif"), NOISE)
    assert ("a.tif: only the first page" in caplog.text) == is_told


def png_claiming(width, height):
    data = encoded(Image.new("L", (1, 1)))
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def archive_claiming(size):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mergedimage.png", b"")
        archive.getinfo("mergedimage.png").file_size = size
    return file.getvalue()


BAD_FILES = {
    "empty.png": (b"", "empty"),
    "notes.png": (b"remember the milk", "not an image"),
    "cut.png": (encoded(Image.fromarray(NOISE))[:200], "truncated"),
    "cut.jpg": (encoded(Image.effect_noise((64, 64), 60), "JPEG")[:900], "truncated"),
    "cut.psd": (b"8BPS\0\1", "truncated"),
    "cut.kra": (b"PK\3\4", "truncated"),
    "cut.svg": (b"<svg><rect", "truncated"),
    "hero.xcf": (b"gimp xcf v011\0", "Export As"),
    "hero.aseprite": (b"\0\0\0\0\xe0\xa5", "truncated"),
    "pointer.png": (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
    "script.eps": (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "not an image"),
    "lab.tif": (encoded(Image.new("LAB", (2, 2)), "TIFF"), "Lab"),
    "large.png": (png_claiming(18_000, 18_000), "limit"),
    "vast.png": (png_claiming(10**6, 10**6), "limit"),
    "vast.psd": (b"8BPS" + struct.pack(">H6xHIIHH", 1, 3, 30_000, 30_000, 8, 3), "limit"),
    "vast.ora": (archive_claiming(3 * 10**9), "limit"),
    "vast.svg": (b'<svg width="1e6" height="1e6"/>', "limit"),
    "sizeless.svg": (b"<svg/>", "viewBox"),
}


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_gets_one_line_with_the_cause(tmp_path, name):
    data, cause = BAD_FILES[name]
    (tmp_path / name).write_bytes(data)
    assert cause in refusal(tmp_path / name)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    assert "no such file" in refusal(tmp_path / "gone.png")
    assert "cannot be read" in refusal(tmp_path)


def svg(attributes, body='<rect width="50%" height="100%" fill="#f00"/>'):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {spaces} {attributes}>{body}</svg>"


@pytest.mark.parametrize(
    "attributes",
    [
        'width="96" height="48"',
        'width="1in" height="12.7mm" viewBox="0 0 2 1"',
        'width="100%" height="100%" viewBox="0,0,96,48"',
        'height="36pt" viewBox="0 0 20 10"',
    ],
)
def test_an_svg_is_drawn_sharp_at_any_size(tmp_path, attributes):
    (tmp_path / "flag.svg").write_text(svg(attributes))
    drawing = read_svg(tmp_path / "flag.svg")
    assert drawing.size == (96, 48)
    pixels = drawing.draw((400, 203))
    assert pixels.shape == (203, 400, 4)
    assert (pixels[:, :200] == (255, 0, 0, 255)).all()
    assert not pixels[:, 200:, 3].any()


def test_a_large_svg_is_drawn_like_any_other(tmp_path):
    (tmp_path / "flag.svg").write_text(svg('width="4200" height="4100" id="勇者"'), "utf-8")
    pixels = read_image(tmp_path / "flag.svg")
    assert pixels.shape == (4100, 4200, 4)
    assert (pixels[:, :2100] == (255, 0, 0, 255)).all()
    assert not pixels[:, 2100:, 3].any()


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on memory")
def test_an_svg_that_outgrows_the_memory_is_named(tmp_path):
    (tmp_path / "map.svg").write_text(svg('width="16000" height="16000"'))
    script = """
import pathlib, resource
from spritewright.formats.read import read_image
resource.setrlimit(resource.RLIMIT_AS, (1000 * 2**20,) * 2)
read_image(pathlib.Path("map.svg"))
"""
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert b"FileError: map.svg: 16000x16000 is too large for this computer's memory" in run.stderr


def test_styles_on_the_root_apply_once(tmp_path):
    body = '<style>svg {opacity: .5}</style><rect width="2" height="2"/>'
    (tmp_path / "a.svg").write_text(svg('viewBox="0 0 2 2"', body))
    assert (read_image(tmp_path / "a.svg")[..., 3] == 128).all()


@pytest.mark.skipif(not shutil.which("fc-match"), reason="needs fontconfig and its fonts")
@pytest.mark.parametrize("font", ["", 'font-family="sans-serif"', 'font-family="Nonesuch"'])
def test_text_is_drawn_whatever_font_it_asks_for(tmp_path, font):
    (tmp_path / "a.svg").write_text(svg('viewBox="0 0 40 20"', f'<text y="16" {font}>Hi</text>'))
    assert read_image(tmp_path / "a.svg")[..., 3].any()


def test_a_compressed_svg_with_entities_is_read(tmp_path):
    body = '<rect width="2" height="2" fill="&ink;"/>'
    text = '<!DOCTYPE svg [<!ENTITY ink "#00f">]>' + svg('viewBox="0 0 2 2"', body)
    (tmp_path / "dot.svgz").write_bytes(gzip.compress(text.encode()))
    assert (read_image(tmp_path / "dot.svgz") == (0, 0, 255, 255)).all()


@pytest.mark.parametrize(
    "body",
    [
        '<image width="4" height="4" href="{}"/>',
        '<image width="4" height="4" xlink:href="{}"/>',
        '<filter id="f"><feImage href="{}"/></filter><rect width="4" height="4" filter="url(#f)"/>',
    ],
)
def test_an_svg_that_links_to_a_file_does_not_read_it(tmp_path, caplog, body):
    Image.new("RGB", (4, 4), "red").save(tmp_path / "private.png")
    link = body.format(tmp_path / "private.png")
    (tmp_path / "a.svg").write_text(svg('viewBox="0 0 4 4"', link))
    assert "embed" in refusal(tmp_path / "a.svg")
    (tmp_path / "b.svg").write_text(svg('viewBox="0 0 4 4"', '<rect width="4" height="4"/>' + link))
    assert (read_image(tmp_path / "b.svg") == (0, 0, 0, 255)).all()
    assert "not followed" in caplog.text


def test_an_embedded_svg_is_drawn_but_cannot_reach_a_file(tmp_path):
    Image.new("RGB", (4, 4), "red").save(tmp_path / "private.png")
    link = f'<image width="4" height="4" href="{tmp_path / "private.png"}"/>'
    inner = svg('viewBox="0 0 4 4"', '<rect width="4" height="4" fill="#00f"/>' + link)
    data = base64.b64encode(inner.encode()).decode()
    outer = f'<image width="4" height="4" href="data:image/svg+xml;base64,{data}"/>'
    (tmp_path / "a.svg").write_text(svg('viewBox="0 0 4 4"', outer))
    assert (read_image(tmp_path / "a.svg") == (0, 0, 255, 255)).all()
