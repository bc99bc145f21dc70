"""What happens to pictures on their way to us: blur, sharpening, noise and JPEG."""

import io

import numpy as np
from PIL import Image, ImageFilter

from spritewright.arrays import Rgba


def wear(image: Rgba, cell: float, rng: np.random.Generator) -> Rgba:
    """`image` with some of these flaws, or none."""
    picture, opaque = Image.fromarray(image), image[..., 3].min() == 255
    focus = rng.random()
    if focus < 0.12:
        blur = ImageFilter.GaussianBlur(rng.uniform(0.04, 0.2) * cell)
        picture = picture.convert("RGBa").filter(blur).convert("RGBA")
    elif focus < 0.17 and opaque:
        picture = picture.filter(ImageFilter.UnsharpMask(1, int(rng.integers(20, 70)), 0))
    worn = np.array(picture)
    if rng.random() < 0.15 and opaque:
        worn = as_jpeg(worn, int(rng.integers(50, 95)))
    return add_noise(worn, rng.uniform(1, min(2.5 * cell, 12)), rng) if rng.random() < 0.3 else worn


def add_noise(image: Rgba, sigma: float, rng: np.random.Generator) -> Rgba:
    """Gaussian noise on the colours, either grey grain or each channel on its own."""
    noise = rng.standard_normal((*image.shape[:2], rng.choice([1, 3, 3])), np.float32)
    noisy = image.copy()
    noisy[..., :3] = (image[..., :3] + sigma * noise + 0.5).clip(0, 255)
    return noisy


def as_jpeg(opaque: Rgba, quality: int) -> Rgba:
    jpeg = io.BytesIO()
    Image.fromarray(opaque).convert("RGB").save(jpeg, "JPEG", quality=quality)
    return np.array(Image.open(jpeg).convert("RGBA"))
