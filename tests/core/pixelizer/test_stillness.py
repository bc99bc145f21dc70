import numpy as np
import pytest

import spritewright
from spritewright.options import PixelizeOptions
from spritewright.pixelizer import SAMPLED_FRAMES, Pixelizer


def animate(frames, **options):
    return np.array([f.convert("RGBA") for f in spritewright.pixelize_frames(frames, **options)])


def changes(frames):
    return (frames[1:] != frames[:-1]).any(axis=-1)


def with_ball(scene, x, color=(250, 250, 20, 255)):
    rows, columns = np.indices(scene.shape[:2])
    ball = np.hypot(rows - 60, columns - x) < 14
    return np.where(ball[..., None], np.array(color, np.uint8), scene)


@pytest.mark.parametrize("options", [{}, {"palette": "db16", "dither": "floyd-steinberg"}])
def test_where_the_source_is_still_no_cell_changes(examples, options):
    frames = np.array([with_ball(examples.lighthouse, x) for x in range(200, 330, 23)])
    moving = changes(frames).reshape(-1, 64, 4, 96, 4).any(axis=(2, 4))
    assert not (changes(animate(frames, **options)) & ~moving).any()


@pytest.mark.parametrize("cell", [1, 2, 4, 8])
@pytest.mark.parametrize("options", [{}, {"colors": 16, "dither": "bayer"}])
def test_noise_does_not_flicker(examples, cell, options):
    scene = examples.lighthouse[:192, 192:, :3]
    noise = np.random.default_rng(0).normal(0, 2, (5, *scene.shape))
    frames = (scene + noise).round().clip(0, 255).astype(np.uint8)
    assert changes(animate(frames, cell=cell, **options)).mean() <= 0.005


@pytest.mark.parametrize("cell", [2, 4])
def test_noise_in_patches_does_not_flicker(examples, cell):
    scene = examples.lighthouse[:192, 192:, :3]
    loudness = np.maximum(0, np.linspace(-10, 10, scene.shape[1]))[:, None]
    noise = np.random.default_rng(0).normal(0, 1, (5, *scene.shape)) * loudness
    frames = (scene + noise).round().clip(0, 255).astype(np.uint8)
    assert changes(animate(frames, cell=cell)).mean() <= 0.005


def test_a_creeping_texture_is_not_taken_for_noise():
    texture = np.random.default_rng(0).integers(90, 150, (24, 26, 3), np.uint8)
    frames = [texture.repeat(4, 0).repeat(4, 1)[1:-3, x : x + 92] for x in range(4)]
    held, alone = animate(frames, colors="all")[-1], animate(frames[-1:], colors="all")[0]
    assert np.abs(held.astype(int) - alone).mean() < 2


@pytest.mark.parametrize("background", [(90, 120, 160, 255), (246, 246, 20, 255), (0, 0, 0, 0)])
def test_moving_parts_leave_no_ghost(background):
    scene = np.full((120, 160, 4), background, np.uint8)
    scene[:8, -8:] = (0, 0, 0, 255)  # A landmark, so that the scene is plainly not symmetric.
    last = animate([with_ball(scene, x) for x in range(20, 140, 7)])[-1]
    assert (last[:, :28] == background).all()
    assert last[15, 33].tolist() == [250, 250, 20, 255]


def test_a_slow_fade_is_followed(examples):
    frames = [examples.lighthouse[:64, :64, :3] // 2 + np.uint8(level) for level in range(12)]
    held, alone = animate(frames, colors="all")[-1], animate(frames[-1:], colors="all")[0]
    assert np.abs(held.astype(int) - alone).mean() < 2


@pytest.mark.parametrize("cell", [1, 3])
def test_pixel_art_keeps_its_faintest_changes(cell):
    art = np.full((2, 6, 6, 4), (90, 90, 90, 255), np.uint8)
    art[1, 2, 3, 0] += 1
    assert np.array_equal(animate(art.repeat(cell, 1).repeat(cell, 2), cell=cell), art)


def test_a_video_longer_than_it_claims_loses_no_frame(examples):
    frames = Pixelizer(PixelizeOptions(cell=1)).animate(lambda: [examples.cobbles] * 5, count=3)
    assert len(list(frames)) == 5


def test_a_sheet_holds_still_too(convert, examples):
    frames = np.array([with_ball(examples.lighthouse, x) for x in (250, 281)])
    sheet = convert(np.hstack(frames), sheet=(2, 1), palette="db32", dither="bayer")
    assert np.array_equal(np.hsplit(sheet, 2), animate(frames, palette="db32", dither="bayer"))


def test_frames_share_a_colour_table(examples):
    faint = examples.slime // np.array([1, 1, 1, 2], np.uint8)
    first, second = spritewright.pixelize_frames([examples.slime, faint], colors=4)
    assert (first.getpalette(), first.info) == (second.getpalette(), second.info)
    assert spritewright.pixelize_frames([]) == []


def test_frames_of_two_sizes_that_cannot_be_read_again_are_refused():
    with pytest.raises(spritewright.SpritewrightError, match="is 9x8 but the first is 8x8; give"):
        animate(iter([np.zeros((8, 8), np.uint8), np.zeros((8, 9), np.uint8)]))


@pytest.mark.parametrize("count", [1, 5, SAMPLED_FRAMES + 20])
def test_a_stream_gives_every_frame_in_one_palette(count):
    def decode():
        return (np.full((8, 8, 4), (3 * n, 0, 0, 255), np.uint8) for n in range(count))

    shares = []
    frames = list(Pixelizer(PixelizeOptions()).animate(decode, count, shares.append))
    reds = [int(frame.pixels[0, 0, 0]) for frame in frames]
    assert np.abs(reds - 3 * np.arange(count)).max() <= 3
    assert all(frame.palette is frames[0].palette for frame in frames)
    assert shares == sorted(shares)
    assert shares[-1] == 1
