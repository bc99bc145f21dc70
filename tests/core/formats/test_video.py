from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from spritewright.convert import pixelize_file
from spritewright.formats.animated import read_animation
from spritewright.formats.write import write_animation
from spritewright.options import PixelizeOptions
from spritewright.pixelizer import Pixelizer

COLORS = np.array([[0, 0, 0], [30, 30, 30], [128, 128, 128], [210, 30, 40], [40, 160, 70]])
TO_BT2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.088, 0.8956]])
CUES = [(0.2, 0.5, "Héllo"), (1.0, 0.8, "勇者")]


def pq(light):
    power = (light * 203 / 10_000) ** 0.1593017578125
    return ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375


def hlg(light):
    shown = light * 0.203
    scene = shown / (shown @ [0.2627, 0.678, 0.0593]).clip(1e-9)[:, None] ** (1 / 6)
    bright = 0.17883277 * np.log((12 * scene - 0.28466892).clip(1e-9)) + 0.55991073
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)


def srgb(light):
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def read_bars(path, light, encode, curve):
    """Writes each colour as a bar of a 10-bit BT.2020 video, and reads it back."""
    levels = np.rint(encode(light @ TO_BT2020.T) * 65535).astype(np.uint16)
    frame = av.VideoFrame.from_ndarray(levels[None].repeat(16, 0).repeat(16, 1), "rgb48le")
    frame = frame.reformat(format="yuv420p10le", dst_colorspace=9, dst_color_range=1)
    with av.open(path, "w") as container:
        stream = container.add_stream("ffv1", 10)
        context = stream.codec_context
        context.width, context.height, context.pix_fmt = frame.width, 16, "yuv420p10le"
        context.colorspace, context.color_primaries, context.color_trc = 9, 9, curve
        container.mux([*stream.encode(frame), *stream.encode(None)])
    (only,) = read_animation(path)
    assert (only.pixels[..., 3] == 255).all()
    return only.pixels[8, 8::16, :3].astype(int)


@pytest.mark.parametrize(("encode", "curve"), [(pq, 16), (hlg, 18), (srgb, 13)])
def test_hdr_and_wide_gamut_video_keeps_its_colours(tmp_path, encode, curve):
    light = np.where(COLORS > 10, ((COLORS / 255 + 0.055) / 1.055) ** 2.4, 0)
    assert abs(read_bars(tmp_path / "a.mkv", light, encode, curve) - COLORS).max() <= 5


@pytest.mark.parametrize(("encode", "curve"), [(pq, 16), (hlg, 18)])
def test_highlights_are_eased_and_not_clipped(tmp_path, encode, curve):
    light = np.array([[1.0] * 3, [1.5] * 3, [4.5] * 3, [4, 1, 0.2]])
    white, brighter, brightest, flame = read_bars(tmp_path / "a.mkv", light, encode, curve)
    assert 235 < white[1] < brighter[1] < brightest[1]
    assert flame[0] > 245 > 150 > flame[1] > flame[2]


@pytest.fixture
def cells(tmp_path):
    """An animation with odd sides, in which neighbouring cells differ in hue."""
    art = COLORS[np.random.default_rng(0).integers(0, 5, (3, 9, 15))].astype(np.uint8)
    first, *rest = map(Image.fromarray, art)
    first.save(tmp_path / "in.png", save_all=True, append_images=rest, duration=100)
    return art


@pytest.mark.parametrize(("scale", "size"), [(1, (30, 18)), (3, (46, 28)), ("source", (16, 10))])
def test_an_mp4_is_in_the_form_that_every_player_takes(tmp_path, cells, scale, size):
    pixelizer = Pixelizer(PixelizeOptions(cell=1, scale=scale))
    pixelize_file(tmp_path / "in.png", tmp_path / "a.mp4", pixelizer)
    with av.open(tmp_path / "a.mp4") as container:
        context = container.streams.video[0].codec_context
        assert (context.name, context.profile, context.pix_fmt) == ("h264", "High", "yuv420p")
        assert (context.width, context.height) == size


@pytest.mark.parametrize(("name", "error"), [("a.mp4", 4), ("a.webm", 1)])
def test_by_default_each_cell_keeps_its_own_hue(tmp_path, cells, name, error):
    pixelize_file(tmp_path / "in.png", tmp_path / name, Pixelizer(PixelizeOptions(cell=1)))
    with av.open(tmp_path / name) as container:
        frames = container.decode(video=0)
        shown = np.array([f.to_ndarray(format="rgb24", interpolation="POINT") for f in frames])
    assert abs(shown.astype(int) - cells.repeat(2, 1).repeat(2, 2)).mean() <= error


def test_transparency_that_an_mp4_cannot_hold_is_told_of(tmp_path, cells, caplog):
    write_animation(tmp_path / "a.mp4", read_animation(tmp_path / "in.png"))
    assert not caplog.text
    padded = Pixelizer(PixelizeOptions(size=(20, 20)))
    pixelize_file(tmp_path / "in.png", tmp_path / "a.mp4", padded)
    assert "a.mp4: an MP4 holds no transparency" in caplog.text


def write_film(path, codec="subrip", cues=CUES):
    with av.open(path, "w") as container:
        picture = container.add_stream("mpeg4", 10)
        picture.codec_context.width, picture.codec_context.height = 24, 16
        words = container.add_mux_stream(codec, time_base=Fraction(1, 1000))
        words.metadata["language"] = "fra"
        for _ in range(20):
            container.mux(picture.encode(av.VideoFrame(24, 16)))
        container.mux(picture.encode(None))
        for start, seconds, text in cues:
            packet = av.Packet(text.encode())
            packet.stream, packet.time_base = words, Fraction(1, 1000)
            packet.pts = packet.dts = round(start * 1000)
            packet.duration = round(seconds * 1000)
            container.mux(packet)
    return path


@pytest.mark.parametrize("second", [".mp4", ".mov", ".mkv", ".webm"])
@pytest.mark.parametrize("first", [".mp4", ".mkv", ".webm"])
def test_subtitles_go_from_any_video_to_any_other(tmp_path, caplog, first, second):
    write_animation(tmp_path / f"a{first}", read_animation(write_film(tmp_path / "in.mkv")))
    write_animation(tmp_path / f"b{second}", read_animation(tmp_path / f"a{first}"))
    with av.open(tmp_path / f"b{second}") as container:
        (track,) = container.streams.subtitles
        cues = [
            (float(p.pts * p.time_base), float(p.duration * p.time_base), line.dialogue.decode())
            for p in container.demux(track)
            if p.size
            for line in p.decode()
        ]
        assert (cues, track.language) == (CUES, "fra")
    assert not caplog.text


@pytest.mark.parametrize(("codec", "name"), [("subrip", "a.gif"), ("dvdsub", "a.mp4")])
def test_subtitles_that_a_format_cannot_hold_are_told_of(tmp_path, caplog, codec, name):
    film = write_film(tmp_path / "in.mkv", codec)
    pixelize_file(film, tmp_path / name, Pixelizer(PixelizeOptions()))
    assert f"{name}: " in caplog.text
    assert "subtitles" in caplog.text


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "aac"), ("a.webm", "opus")])
def test_surround_sound_plays_everywhere_with_all_its_channels(tmp_path, name, codec):
    with av.open(tmp_path / "in.mkv", "w") as container:
        picture = container.add_stream("mpeg4", 10)
        picture.codec_context.width, picture.codec_context.height = 24, 16
        sound = container.add_stream("ac3", 48000, layout="5.1(side)")
        samples = av.AudioFrame.from_ndarray(np.zeros((6, 4800), np.float32), "fltp", "5.1(side)")
        samples.sample_rate, samples.pts = 48000, 0
        container.mux([*picture.encode(av.VideoFrame(24, 16)), *picture.encode(None)])
        container.mux([*sound.encode(samples), *sound.encode(None)])
    write_animation(tmp_path / name, read_animation(tmp_path / "in.mkv"))
    with av.open(tmp_path / name) as container:
        context = container.streams.audio[0].codec_context
        assert (context.codec.canonical_name, context.channels) == (codec, 6)
