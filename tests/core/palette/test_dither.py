import numpy as np
import pytest

PATTERNS = ["bayer", "blue-noise", "floyd-steinberg"]
GREYS = ["000000", "555555", "aaaaaa", "ffffff"]


@pytest.fixture
def ramp():
    """A gradient, crossed by a line and holding a flat block."""
    image = np.tile(np.linspace(90, 165, 128).astype(np.uint8), (64, 1))
    image[10], image[40:52, 30:100] = 40, 210
    return image


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_gradient_keeps_its_tone(convert, ramp, pattern):
    result = convert(ramp, cell=1, palette=GREYS, dither=pattern)
    blocks = [image[16:32].reshape(16, 8, 16).mean(axis=(0, 2)) for image in (result[..., 0], ramp)]
    assert set(np.unique(result[16:32, :, 0])) == {0x55, 0xAA}
    assert np.abs(blocks[0] - blocks[1]).max() < 5


@pytest.mark.parametrize("pattern", PATTERNS)
def test_flat_areas_and_lines_are_left_alone(convert, ramp, pattern):
    result = convert(ramp, cell=1, palette=GREYS, dither=pattern)[..., 0]
    assert len(np.unique(result[10])) == len(np.unique(result[40:52, 30:100])) == 1


def test_noise_is_no_gradient(convert, colors_of):
    noisy = np.random.default_rng(0).normal(115, 2, (128, 128, 3)).astype(np.uint8)
    assert len(colors_of(convert(noisy, palette=GREYS, dither="bayer"))) == 1


def test_strength_narrows_the_pattern(convert, ramp):
    plain = convert(ramp, cell=1, palette=GREYS)
    results = [
        convert(ramp, cell=1, palette=GREYS, dither="bayer", dither_strength=s) for s in (0, 0.4, 1)
    ]
    changed = [(result != plain).sum() for result in results]
    assert 0 == changed[0] < changed[1] < changed[2]
