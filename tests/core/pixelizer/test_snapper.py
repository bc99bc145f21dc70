import numpy as np
import pytest
from PIL import Image
from PIL.ImageFilter import GaussianBlur

import spritewright
from spritewright.options import PixelizeOptions, SnapOptions
from spritewright.pixelizer.noise import NoiseMerger
from spritewright.pixelizer.snapper import snapper


def snapped(image, **options):
    return np.array(spritewright.snap(image, **options).convert("RGBA"))


def assert_close(found, cells):
    assert found.shape == cells.shape
    assert np.array_equal(found[..., 3], cells[..., 3])
    assert np.abs(found.astype(int) - cells)[cells[..., 3] > 0].max() <= 4


def on(backdrop, picture):
    return Image.alpha_composite(Image.fromarray(backdrop), Image.fromarray(picture))


def test_noise_merges_into_the_colours_that_were_meant(figure, wear, colors_of):
    found = snapped(wear(figure(), 11.3, noise=4))
    assert_close(found, figure())
    assert len(colors_of(found)) == len(colors_of(figure()))


@pytest.mark.parametrize("size", [(130, 110), (299, 253)])
def test_a_smooth_enlargement_leaves_no_halo(figure, size):
    found = snapped(Image.fromarray(figure()).resize(size, Image.Resampling.BILINEAR))
    assert np.array_equal(found[..., 3], figure()[..., 3])


def test_near_shades_and_a_lone_cell_of_colour_survive_the_merging(colors_of):
    cells = np.full((20, 20, 4), (60, 50, 90, 255), np.uint8)
    cells[10:, :, :3], cells[3, 3, :3] = (48, 40, 74), (200, 30, 30)
    noisy = cells.copy()
    noisy[..., :3] = cells[..., :3] + np.random.default_rng(0).integers(-2, 3, (20, 20, 3))
    merged = NoiseMerger().merge(noisy)
    assert_close(merged, cells)
    assert len(colors_of(merged)) == 3


@pytest.mark.parametrize("scale", [1, 2, 7])
def test_true_pixel_art_comes_back_exactly(figure, scale):
    cells = figure()
    cells[5, 5:7] = (1, 2, 3, 255), (2, 2, 3, 255)
    cells[1, 1] = 200, 200, 255, 100
    enlarged = cells.repeat(scale, 0).repeat(scale, 1)[scale // 2 :]
    assert np.array_equal(snapped(enlarged), cells)


@pytest.mark.parametrize("size", [(1, 1), (40, 3), (300, 200)])
@pytest.mark.parametrize("cell", [None, 1.5, 8, 1024])
def test_a_flat_picture_stays_flat(size, cell):
    assert (snapped(Image.new("RGB", size, (9, 99, 199)), cell=cell) == (9, 99, 199, 255)).all()


def test_a_smooth_picture_is_sent_to_pixelize_unless_a_cell_is_given(examples):
    with pytest.raises(spritewright.SpritewrightError, match=r"^No grid[^\n]*pixelize[^\n]*$"):
        spritewright.snap(examples.lighthouse)
    assert spritewright.snap(examples.lighthouse, cell=8).width in range(38, 61)


@pytest.mark.parametrize(
    "options",
    [{"palette": "pico-8"}, {"colors": 3}, {"outline": "outer", "scale": 3}, {"alpha": "hard"}],
)
def test_the_later_stages_are_pixelizes(figure, wear, convert, options):
    picture = wear(figure(), 9.5)
    assert np.array_equal(snapped(picture, **options), convert(snapped(picture), cell=1, **options))


def test_the_options_are_pixelizes_own():
    theirs = set(PixelizeOptions.declared())
    assert [each.name for each in SnapOptions.declared() if each not in theirs] == ["cell"]


@pytest.mark.parametrize("colors", [[(0, 255, 0)], [(255, 255, 255), (204, 204, 204)]])
def test_a_backdrop_is_cleared_before_the_grid_is_sought(figure, wear, colors):
    picture = wear(figure(), 13.4)
    squares = (np.indices(picture.shape[:2]) // 16).sum(0) % len(colors)
    backdrop = np.uint8([(*color, 255) for color in colors])[squares]
    assert_close(snapped(on(backdrop, picture), background="auto"), figure())


def test_a_blurred_figure_keeps_no_rim_of_its_backdrop(figure, wear):
    picture = wear(figure(), 12.3, noise=0)
    blurred = on(np.full_like(picture, (0, 255, 0, 255)), picture).filter(GaussianBlur(1.5))
    assert np.array_equal(snapped(blurred, background="auto")[..., 3], figure()[..., 3])


def test_the_sources_scale_lays_each_cell_where_it_was(figure, wear):
    picture = wear(figure(), 12, noise=0)
    found = snapped(picture, scale="source")
    assert found.shape == picture.shape
    assert np.array_equal(found[6::12, 6::12], snapped(picture))
    borders = np.flatnonzero((found[1:] != found[:-1]).any((1, 2)))
    assert set(np.diff(borders)) > {12}
    outlined = snapped(picture, scale="source", outline="outer")[12:-12, 12:-12]
    assert np.array_equal(outlined[found[..., 3] > 0], found[found[..., 3] > 0])


def test_an_animation_has_one_grid_and_one_set_of_colours(figure, wear, colors_of):
    blank = np.zeros_like(figure())
    frames = [blank, *(np.roll(figure(), shift, 1) for shift in (-2, 0, 2))]
    worn = [wear(frame, 10.6) for frame in frames]
    arts = [art.pixels for art in snapper(PixelizeOptions()).animate(lambda: worn, len(worn))]
    assert np.array_equal(arts[0], blank)
    for art, frame in zip(arts[1:], frames[1:], strict=True):
        assert_close(art, frame)
    assert len(colors_of(np.vstack(arts))) == len(colors_of(figure()))


def test_depixelize_and_dealias_find_the_same_grid(figure, wear):
    picture = wear(figure(), 19.5)
    assert spritewright.depixelize(picture, scale=2).size == (52, 44)
    crisp = np.array(spritewright.dealias(picture))
    assert crisp.shape == picture.shape
    assert np.count_nonzero((crisp[1:] != crisp[:-1]).any((1, 2))) < 22


@pytest.mark.parametrize(("name", "size"), [("bat", (20, 12)), ("blob", (18, 14))])
def test_generated_sprites_have_symmetric_silhouettes(shared, name, size):
    sprite = spritewright.snap(shared / f"cases/generated-art/{name}.png").convert("RGBA")
    silhouette = np.array(sprite.crop(sprite.getbbox()))[..., 3]
    assert silhouette.shape[::-1] == size
    assert np.array_equal(silhouette, silhouette[:, ::-1])
