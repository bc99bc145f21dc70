import numpy as np
import pytest

import spritewright
from spritewright.grid.sheets import join_frames


def tile(seed):
    colors = np.array([(60, 140, 50, 255), (120, 80, 40, 255), (230, 220, 150, 255)], np.uint8)
    patches = np.random.default_rng(seed).choice(colors, (8, 8)).repeat(2, 0).repeat(2, 1)
    patches[::5, ::3] = colors[2]
    return np.roll(patches, 1, (0, 1))


def restored(name, art, **options):
    return np.array(getattr(spritewright, name)(art, **options))


@pytest.mark.parametrize("scale", [1, 3, 4, 8])
@pytest.mark.parametrize(("wrap", "repeats"), [("both", (3, 3)), ("x", (1, 3)), ("y", (3, 1))])
def test_a_wrapped_tile_is_smoothed_as_amid_its_repeats(scale, wrap, repeats):
    among = restored("depixelize", np.tile(tile(0), (*repeats, 1)), scale=scale).astype(int)
    top, left = (16 * scale * (count // 2) for count in repeats)
    middle = among[top : top + 16 * scale, left : left + 16 * scale]
    assert np.abs(restored("depixelize", tile(0), scale=scale, wrap=wrap) - middle).max() <= 2
    assert np.abs(restored("depixelize", tile(0), scale=scale) - middle).max() > 2


def test_a_wrapped_tile_is_sharpened_as_amid_its_repeats():
    soft = ((tile(0) * 3.0 + np.roll(tile(0), 1, 1)) / 4).astype(np.uint8)
    middle = restored("dealias", np.tile(soft, (3, 3, 1)))[16:32, 16:32].astype(int)
    assert np.abs(restored("dealias", soft, wrap="both") - middle).max() <= 2
    assert np.abs(restored("dealias", soft) - middle).max() > 2


@pytest.mark.parametrize(("zoom", "margin", "gap"), [(1, 0, 0), (1, 2, 1), (4, 3, 5)])
def test_a_sheets_frames_are_restored_apart(zoom, margin, gap):
    frames = [tile(seed).repeat(zoom, 0).repeat(zoom, 1) for seed in range(4)]
    sheet = join_frames(frames, 2, margin, gap)
    options = {"sheet": "2x2", "sheet_margin": margin, "sheet_gap": gap}
    smooth = [restored("depixelize", frame) for frame in frames]
    wanted = join_frames(smooth, 2, 4 * round(margin / zoom), 4 * round(gap / zoom))
    assert np.array_equal(restored("depixelize", sheet, **options), wanted)
    wanted = join_frames([restored("dealias", frame) for frame in frames], 2, margin, gap)
    assert np.array_equal(restored("dealias", sheet, **options), wanted)


def test_more_frames_than_cells_are_refused():
    with pytest.raises(spritewright.OptionError, match="does not fit in 16x16 cells"):
        spritewright.depixelize(tile(0).repeat(4, 0).repeat(4, 1), sheet="32x32")
