from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from spritewright.errors import SpritewrightError
from spritewright.formats import limits
from spritewright.formats.animated import read_animation
from spritewright.formats.animation import Animation, Frame
from spritewright.formats.write import write_animation

PALETTE = np.array([[255, 0, 77], [9, 9, 9], [0, 228, 54], [41, 173, 255]], np.uint8)
TIMES = [Fraction(n, 100) for n in (5, 20, 7, 100)]


def walking(times=TIMES, plays=0, ground=(0, 0, 0, 0), size=(16, 24)):
    frames = []
    for index, seconds in enumerate(times):
        pixels = np.full((*size, 4), ground, np.uint8)
        left = 2 * (index % 10)
        pixels[4:12, left : left + 4] = (*PALETTE[-1 - index % 4], 255)
        frames.append(Frame(pixels, seconds))
    return Animation(lambda: iter(frames), len(frames), plays)


def seen(animation):
    return np.array([pixels * (pixels[..., 3:] > 0) for pixels, _ in animation]).astype(int)


@pytest.mark.parametrize("name", ["a.gif", "a.png", "a.webp"])
@pytest.mark.parametrize("plays", [0, 1, 3])
@pytest.mark.parametrize("palette", [PALETTE, None], ids=["palette", "none"])
def test_pixels_times_and_looping_are_kept(tmp_path, name, plays, palette):
    write_animation(tmp_path / name, walking(plays=plays), palette)
    result = read_animation(tmp_path / name)
    assert (len(result), result.plays) == (4, plays)
    assert np.array_equal(seen(result), seen(walking()))
    assert [frame.seconds for frame in result] == TIMES


@pytest.mark.parametrize("name", ["a.gif", "a.png"])
def test_all_frames_share_the_palette_in_its_order(tmp_path, name):
    write_animation(tmp_path / name, walking(), PALETTE)
    with Image.open(tmp_path / name) as image:
        assert image.getpalette()[:12] == PALETTE.ravel().tolist()


@pytest.mark.parametrize(("fps", "count"), [(24, 24), (60, 40)])
def test_a_gif_keeps_the_clock_at_rates_it_cannot_state(tmp_path, fps, count):
    write_animation(tmp_path / "a.gif", walking([Fraction(1, fps)] * fps))
    times = [frame.seconds for frame in read_animation(tmp_path / "a.gif")]
    assert (len(times), sum(times)) == (count, 1)
    assert min(times) >= Fraction(2, 100)


def test_a_webp_of_opaque_rectangles_keeps_its_clear_canvas(tmp_path):
    first, *rest = (Image.fromarray(frame.pixels) for frame in walking())
    first.save(tmp_path / "in.webp", save_all=True, append_images=rest, lossless=True, duration=50)
    assert np.array_equal(seen(read_animation(tmp_path / "in.webp")), seen(walking()))
    write_animation(tmp_path / "out.webp", walking())
    with Image.open(tmp_path / "out.webp") as image:
        assert image.convert("RGBA").getpixel((0, 0))[3] == 0


def test_a_translucent_apng_patch_is_laid_over_the_frame_before(tmp_path):
    first, second = (Image.new("RGBA", (2, 2), c) for c in [(0, 0, 255, 255), (255, 0, 0, 128)])
    first.save(tmp_path / "a.png", save_all=True, append_images=[second], blend=1)
    assert seen(read_animation(tmp_path / "a.png"))[1, 0, 0].tolist() == [128, 0, 127, 255]


def test_reference_apngs_decode_as_ffmpeg_does(shared):
    paths = [path for path in (shared / "formats/apng").iterdir() if "_op_" in path.name]
    animations = {path: animation for path in paths if (animation := read_animation(path))}
    assert len(animations) > 5
    for path, animation in animations.items():
        with av.open(path) as container:
            expected = [(f.to_ndarray(format="rgba"), 0) for f in container.decode(video=0)]
        assert abs(seen(animation)[:5] - seen(expected)[:5]).max() <= 1, path


def test_too_many_frames_are_refused_before_decoding(tmp_path, monkeypatch):
    write_animation(tmp_path / "a.gif", walking())
    monkeypatch.setattr(limits, "MAX_FRAMES", 3)
    with pytest.raises(SpritewrightError, match="limit of 3 frames"):
        read_animation(tmp_path / "a.gif")


def test_an_endless_gif_is_not_read_to_its_end(tmp_path):
    header, frame = b"GIF89a\1\0\1\0\x80\0\0" + bytes(6), b",\0\0\0\0\1\0\1\0\0\2\2D\1\0"
    (tmp_path / "a.gif").write_bytes(header + frame * (limits.MAX_FRAMES + 1) + b",damage")
    with pytest.raises(SpritewrightError, match="limit of 10,000 frames"):
        read_animation(tmp_path / "a.gif")


@pytest.mark.parametrize("name", ["a.gif", "a.png"])
def test_frames_keep_the_indices_of_a_full_palette(tmp_path, name):
    palette = np.array([(n, 1, 90) for n in range(256)], np.uint8)
    palette[-4:] = PALETTE
    write_animation(tmp_path / name, walking(), palette)
    assert np.array_equal(seen(read_animation(tmp_path / name)), seen(walking()))
    with Image.open(tmp_path / name) as image:
        assert (image.getpalette(), image.getpixel((0, 4))) == (palette.ravel().tolist(), 255)


@pytest.mark.parametrize("size", [(16, 24), (15, 23)])
@pytest.mark.parametrize(
    ("suffix", "error"), [(".mkv", 0), (".mov", 0), (".webm", 3), (".mp4", 12)]
)
def test_video_keeps_colours_and_times(tmp_path, suffix, error, size):
    source = walking(ground=(29, 43, 83, 255), size=size)
    write_animation(tmp_path / f"a{suffix}", source)
    if suffix in (".mp4", ".webm"):  # Their sides are even.
        source = walking(ground=(29, 43, 83, 255), size=(16, 24))
    result = read_animation(tmp_path / f"a{suffix}")
    assert len(result) == 4
    assert abs(seen(result) - seen(source)).max() <= error
    assert [frame.seconds for frame in result] == TIMES


@pytest.mark.parametrize("name", ["a.mkv", "a.mov", "a.webm"])
@pytest.mark.parametrize("first_alpha", [0, 255])
def test_video_keeps_transparency(tmp_path, name, first_alpha):
    source = walking()
    next(iter(source)).pixels[..., 3] |= first_alpha
    write_animation(tmp_path / name, source)
    assert np.array_equal(seen(read_animation(tmp_path / name))[..., 3], seen(source)[..., 3])


@pytest.fixture
def film(tmp_path):
    """Two seconds, with a beep in the second half."""
    path = tmp_path / "film.mp4"
    with av.open(path, "w", container_options={"movflags": "+faststart"}) as container:
        picture = container.add_stream("libx264", 10, width=24, height=16)
        sound = container.add_stream("aac", 44100, layout="mono")
        for pixels, _ in walking([0] * 20):
            container.mux(picture.encode(av.VideoFrame.from_ndarray(pixels, "rgba")))
        wave = np.sin(np.arange(88200, dtype=np.float32) / 9) * (np.arange(88200) > 44100) / 2
        samples = av.AudioFrame.from_ndarray(wave[None], "fltp", "mono")
        samples.sample_rate, samples.pts = 44100, 0
        container.mux([*picture.encode(None), *sound.encode(samples), *sound.encode(None)])
    return path


@pytest.mark.parametrize("name", ["a.mp4", "a.mov", "a.mkv", "a.webm"])
def test_sound_is_kept_in_step(tmp_path, film, name):
    write_animation(tmp_path / name, read_animation(film))
    with av.open(tmp_path / name) as container:
        picture = container.streams.video[0]
        start = picture.start_time * picture.time_base
        loud = [f.time for f in container.decode(audio=0) if abs(f.to_ndarray()).max() > 0.2]
    assert (loud[0] - start, loud[-1] - start) == pytest.approx((1, 2), abs=0.05)


@pytest.mark.parametrize("codec", ["flac", "pcm_s16le"])
@pytest.mark.parametrize("name", ["a.mp4", "a.mov"])
def test_sound_that_does_not_suit_the_container_is_encoded_again(tmp_path, codec, name):
    with av.open(tmp_path / "in.mkv", "w") as container:
        picture = container.add_stream("mpeg4", 10, width=24, height=16)
        sound = container.add_stream(codec, 44100)
        samples = av.AudioFrame.from_ndarray(np.ones((1, 8820), np.int16), "s16", "stereo")
        samples.sample_rate, samples.pts = 44100, 0
        container.mux([*picture.encode(av.VideoFrame(24, 16)), *picture.encode(None)])
        container.mux([*sound.encode(samples), *sound.encode(None)])
    write_animation(tmp_path / name, read_animation(tmp_path / "in.mkv"))
    with av.open(tmp_path / name) as container:
        seconds = sum(frame.samples / frame.rate for frame in container.decode(audio=0))
    assert seconds == pytest.approx(0.1, abs=0.03)


def test_a_video_cut_short_is_refused(film):
    film.write_bytes(film.read_bytes()[:-4000])
    with pytest.raises(SpritewrightError, match="truncated"):
        read_animation(film)


def test_a_playlist_is_not_followed(tmp_path, film):
    (tmp_path / "list.mp4").write_text(f"ffconcat version 1.0\nfile {film.name}\n")
    with pytest.raises(SpritewrightError, match=r"list\.mp4"):
        read_animation(tmp_path / "list.mp4")
