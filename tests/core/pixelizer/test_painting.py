import numpy as np
import pytest

from spritewright.options import PixelizeOptions
from spritewright.palette.mapping import Palette
from spritewright.pixelizer import Pixelizer
from spritewright.pixelizer.painting import paint_frames


@pytest.mark.parametrize("options", [{}, {"wrap": "x"}, {"palette": "db32", "dither": "bayer"}])
def test_a_sheets_frames_come_out_as_they_would_one_by_one(examples, options):
    pixelizer = Pixelizer(PixelizeOptions.parse({"sheet": "3x2", "cell": 8, **options}))
    drawn = pixelizer.draw(examples.lighthouse)
    assert sum(len(cells.crowd.rows) > 0 for cells in drawn.frames) > 1
    settings = pixelizer.options, pixelizer.fit([drawn])
    alone = [next(paint_frames([cells], *settings)) for cells in drawn.frames]
    assert np.array_equal(list(paint_frames(drawn.frames, *settings)), alone)


@pytest.mark.parametrize("options", [{}, {"wrap": "both"}, {"cell": 6.4}])
@pytest.mark.parametrize("name", ["lighthouse", "slime"])
def test_a_sheets_frames_are_drawn_as_they_would_be_one_by_one(examples, name, options):
    picture, options = getattr(examples, name), {"cell": 8, **options}
    sheet = Pixelizer(PixelizeOptions.parse({"sheet": "2x2", **options})).draw(picture).frames
    frames = [frame for row in np.vsplit(picture, 2) for frame in np.hsplit(row, 2)]
    for together, frame in zip(sheet, frames, strict=True):
        (alone,) = Pixelizer(PixelizeOptions.parse(options)).draw(frame).frames
        assert np.abs(together.drawn.astype(int) - alone.drawn).max() <= 1
        assert np.array_equal(together.means, alone.means)
        assert np.array_equal(together.peak_alpha, alone.peak_alpha)
        assert np.array_equal(together.crowd.samples, alone.crowd.samples)
        assert np.array_equal(together.crowd.rows, alone.crowd.rows)


@pytest.mark.parametrize("count", [1, 16, 256])
def test_the_graph_that_a_gpu_paints_with_agrees_with_the_cpu(count):
    """Without CUDA it runs on the CPU. Half of the colours are a level away from another."""
    rng = np.random.default_rng(count)
    colors = rng.integers(0, 256, (count, 3), np.uint8)
    colors[1::2] = colors[: count - 1 : 2] ^ np.uint8([0, 0, 1])
    pixels = rng.integers(1, 256, (40, 256, 4), np.uint8)
    pixels[0, :count, :3] = colors
    on_cpu, by_graph = (Palette(colors).paint(pixels, device) for device in ("cpu", "cuda"))
    assert np.array_equal(by_graph[0, :count], pixels[0, :count])
    assert np.array_equal(on_cpu[0, :count], pixels[0, :count])
    assert (np.abs(on_cpu.astype(int) - by_graph) <= 1).all(-1).mean() > 0.999
