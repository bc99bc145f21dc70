import io
from functools import partial

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

import spritewright
from spritewright.grid.cell_size import cell_size_odds
from spritewright.grid.finder import find_cell_size
from spritewright.models.runtime import load_model
from spritewright.options import DepixelizeOptions
from spritewright.restore.composition import restorer
from spritewright.restore.networks import sharpen_cells, smooth_cells

COLORS = "#30203c", "#e8b050", "#c03848", "#4880c8"


def badge(scale=1):
    """Flat shapes on transparency, 40 cells by 32, drawn without anti-aliasing."""
    image = Image.new("RGBA", (40 * scale, 32 * scale))
    draw = ImageDraw.Draw(image)
    draw.ellipse(np.multiply([3, 3, 29, 28], scale).tolist(), COLORS[1], COLORS[0], scale)
    draw.polygon(np.multiply([18, 9, 37, 3, 33, 27], scale).tolist(), COLORS[2])
    draw.ellipse(np.multiply([8, 11, 16, 20], scale).tolist(), COLORS[3])
    return image


def enlarged(image, factor, method=Image.Resampling.NEAREST):
    return image.resize((image.width * factor, image.height * factor), method)


def as_jpeg(image):
    file = io.BytesIO()
    white = Image.new("RGBA", image.size, "white")
    Image.alpha_composite(white, image).convert("RGB").save(file, "JPEG", quality=80)
    return Image.open(file).convert("RGBA")


def seen(image):
    return np.array(image.convert("RGBa"), float)


def blended(image):
    palette = np.unique(seen(badge()).reshape(-1, 4), axis=0)
    return (np.abs(seen(image)[..., None, :] - palette).max(-1).min(-1) > 16).sum()


@pytest.mark.parametrize("cell", range(1, 13))
def test_csenc_names_the_cell_size_of_compressed_art(cell):
    art = np.array(as_jpeg(enlarged(badge(), cell)))
    assert cell_size_odds(art, load_model("cell-size", None, "cpu")).argmax() + 1 == cell
    assert find_cell_size(art, "cpu") == cell


def test_exact_cells_are_found_at_any_size_and_smooth_art_has_none():
    assert find_cell_size(np.array(enlarged(badge(), 23)), "cpu") == 23
    assert find_cell_size(np.array(badge(16).reduce(4)), "cpu") == 1


def test_chunky_art_with_single_pixels_is_not_reduced():
    art = enlarged(badge(), 2)
    art.putpixel((21, 15), (255, 255, 255, 255))
    assert find_cell_size(np.array(art), "cpu") == 1


def test_like_takes_the_cell_size(tmp_path):
    enlarged(badge(), 5, Image.Resampling.BICUBIC).save(tmp_path / "like.png")
    assert spritewright.pixelize(badge(10), like=tmp_path / "like.png").size == (80, 64)


def test_depixelize_comes_nearer_the_source_than_bicubic():
    source = badge(16).reduce(4)
    art = spritewright.pixelize(source, cell=4).convert("RGBA")
    results = spritewright.depixelize(art), enlarged(art, 4, Image.Resampling.BICUBIC)
    ours, bicubic = (np.square(seen(result) - seen(source)).mean() for result in results)
    assert ours < 0.8 * bicubic


@pytest.mark.parametrize("scale", [1, 4, 7])
def test_depixelize_counts_its_scale_in_cells(scale):
    result = spritewright.depixelize(badge(), scale=scale)
    assert (result.mode, result.size) == ("RGBA", (40 * scale, 32 * scale))
    assert spritewright.depixelize(enlarged(badge(), 3), scale=scale) == result


def test_cropped_and_compressed_art_is_reduced_on_its_own_grid():
    art = as_jpeg(enlarged(badge(), 6).crop((2, 3, 239, 190)))
    clean = spritewright.depixelize(as_jpeg(enlarged(badge(), 6)))
    assert np.abs(seen(spritewright.depixelize(art)) - seen(clean)).mean() < 2


def test_dealias_halves_blended_cells_at_the_size_given():
    blurry = badge(8).resize((40, 32), Image.Resampling.BICUBIC)
    crisp = spritewright.dealias(blurry)
    assert blended(crisp) < blended(blurry) / 2
    assert spritewright.dealias(enlarged(blurry, 5)) == enlarged(crisp, 5)


def test_dealias_keeps_a_soft_shadow():
    art = Image.new("RGBA", (40, 44))
    ImageDraw.Draw(art).ellipse((5, 36, 35, 40), (20, 10, 40, 90))
    art = art.filter(ImageFilter.GaussianBlur(1))
    art.alpha_composite(badge(8).resize((40, 32), Image.Resampling.BICUBIC))
    assert np.abs(seen(spritewright.dealias(art)) - seen(art))[34:].max() < 16


def test_dealias_leaves_crisp_art_alone():
    assert (seen(spritewright.dealias(badge())) != seen(badge())).any(-1).mean() < 0.01


@pytest.mark.parametrize("restore", [spritewright.depixelize, spritewright.dealias])
@pytest.mark.parametrize("size", [(1, 1), (9, 2)])
@pytest.mark.parametrize("color", [(201, 33, 77, 255), (201, 33, 77, 90), (0, 0, 0, 0)])
def test_flat_colour_stays_exact(restore, size, color):
    assert (np.array(restore(Image.new("RGBA", size, color))) == color).all()


@pytest.mark.parametrize("restore", [spritewright.depixelize, spritewright.dealias])
def test_opaque_stays_opaque_and_hidden_colour_stays_hidden(restore):
    art = np.array(badge(8).resize((40, 32), Image.Resampling.BICUBIC))
    assert np.array(restore(art[..., :3]))[..., 3].min() == 255
    dirty = np.where(art[..., 3:] == 0, np.uint8([0, 255, 0, 0]), art)
    assert restore(dirty) == restore(art)


def test_tiles_leave_no_seams():
    cells = np.array(badge(8).resize((40, 32), Image.Resampling.BICUBIC))
    p2i, alias = (load_model(task, None, "cpu") for task in ("depixelize", "dealias"))
    for draw in (partial(smooth_cells, cells, 4, p2i), partial(sharpen_cells, cells, alias)):
        tiled, whole = (seen(Image.fromarray(draw(tile))) for tile in (9, 100))
        assert np.abs(tiled - whole).max() < 2


def test_a_plain_frame_keeps_the_cells_of_its_animation():
    frames = [np.zeros((96, 120, 4), np.uint8), np.array(enlarged(badge(), 3))]
    restore = restorer(DepixelizeOptions(), frames)
    assert [restore(frame).shape for frame in frames] == [(128, 160, 4)] * 2


def test_a_result_past_the_size_limit_is_refused():
    art = np.random.default_rng(0).integers(0, 256, (1100, 1100), np.uint8)
    with pytest.raises(spritewright.SpritewrightError, match="lower the scale"):
        spritewright.depixelize(art, scale=16)
