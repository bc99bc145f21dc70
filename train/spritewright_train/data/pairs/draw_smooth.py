"""Draws a vector scene as an illustration, anti-aliased."""

import io

import numpy as np
import resvg_py
from PIL import Image

from spritewright.arrays import Rgba
from spritewright_train.data.pairs.shapes import (
    Color,
    Dot,
    Fill,
    Points,
    Shape,
    Simplified,
    Stroke,
    Texture,
    ribbon,
)


def draw_smooth(shapes: list[Shape], cells: int, pixels: int) -> Rgba:
    """The scene at `pixels` pixels square."""
    body = "".join(_element(shape, f"s{index}") for index, shape in enumerate(shapes))
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {cells} {cells}"'
        f' stroke-linecap="round" stroke-linejoin="round">{body}</svg>'
    )
    png = resvg_py.svg_to_bytes(svg_string=svg, width=pixels, dpi=96, skip_system_fonts=True)
    return np.array(Image.open(io.BytesIO(bytes(png))).convert("RGBA"))


def _element(shape: Shape, name: str) -> str:
    match shape:
        case Fill(points, color, far_color, (near, far)) if far_color is not color:
            return (
                f'<linearGradient id="{name}" gradientUnits="userSpaceOnUse" x1="{near.real}"'
                f' y1="{near.imag}" x2="{far.real}" y2="{far.imag}">'
                f'<stop stop-color="{_css(color)}"/>'
                f'<stop offset="1" stop-color="{_css(far_color)}"/></linearGradient>'
                + _area(points, f"url(#{name})")
            )
        case Fill() | Dot():
            return _area(shape.points, _css(shape.color))
        case Stroke(points, widths, color) if np.ptp(widths) > 0:
            return _area(ribbon(points, widths), _css(color))
        case Stroke():
            return _lines([shape.points], shape.widths[0], shape.color)
        case Simplified(smooth):
            return "".join(_element(part, f"{name}-{index}") for index, part in enumerate(smooth))
        case Texture():
            return _lines(shape.marks, shape.width, shape.color)


def _area(points: Points, paint: str) -> str:
    return f'<path d="{_path(points)}" fill="{paint}"/>'


def _lines(lines: list[Points], width: float, color: Color) -> str:
    path = "".join(map(_path, lines))
    return f'<path d="{path}" fill="none" stroke="{_css(color)}" stroke-width="{width}"/>'


def _path(points: Points) -> str:
    return "M" + " ".join(f"{point.real:.3f},{point.imag:.3f}" for point in points.tolist())


def _css(color: Color) -> str:
    return "#" + bytes(np.round(color * 255).astype(np.uint8)).hex()
