"""Draws an SVG at any size, from that file alone."""

import gzip
import io
import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from spritewright.arrays import Rgba
from spritewright.errors import SpritewrightError
from spritewright.formats.bitmap import open_bitmap
from spritewright.formats.failures import reading
from spritewright.formats.limits import MAX_SVG_BYTES, check_count, check_size
from spritewright.formats.notices import warn
from spritewright.formats.renderer import render_png
from spritewright.formats.srgb import to_rgba

_DPI = 96
_UNITS = {"": 1, "px": 1, "in": _DPI, "cm": _DPI / 2.54, "mm": _DPI / 25.4, "pt": _DPI / 72}
_UNITS |= {"pc": _DPI / 6, "em": 16, "ex": 8}
_LENGTH = re.compile(r"\s*([-+]?[\d.]+(?:e[-+]?\d+)?)\s*([a-z]*)\s*", re.IGNORECASE)
_EMBEDDED = re.compile(r"\s*(data:[\w/+;=. -]*,|#[^/\\]*$|$)")


@dataclass(frozen=True)
class Svg:
    """A parsed SVG."""

    path: Path
    size: tuple[int, int]
    """The natural width and height, at 96 pixels an inch."""
    root: Element
    links: tuple[str, ...]
    """Outside pictures, which are left out. Most are sketches that were traced long ago."""

    def draw(self, size: tuple[int, int] | None = None) -> Rgba:
        """Fills exactly `size` (width, height), or else the natural size."""
        width, height = size or self.size
        with reading(self.path):
            check_size(width, height)
            page = Element(self.root.tag, self.root.attrib, width=str(width), height=str(height))
            page.extend(self.root)
            markup = ElementTree.tostring(page, "unicode")
            png = render_png(markup, width, height, {"dpi": _DPI} | _fonts(page))
            with open_bitmap(io.BytesIO(png)) as image:
                pixels = to_rgba(image)
            if self.links:
                cause = f"its link to {self.links[0][:80]!r} is not followed; embed that picture"
                if not pixels[..., 3].any():
                    raise SpritewrightError(cause)
                warn(self.path, f"{cause} to keep it")
            return pixels


def read_svg(path: Path) -> Svg:
    with reading(path):
        root = _parse(path)
        box = [float(number) for number in root.get("viewBox", "").replace(",", " ").split()]
        box = box if len(box) == 4 and min(box[2:]) > 0 else []
        width, height = _page_size(root, box)
        if not box:
            root.set("viewBox", f"0 0 {width} {height}")
        if not box or math.isclose(width / height, box[2] / box[3], rel_tol=0.01):
            root.set("preserveAspectRatio", "none")  # Rounding to whole pixels must leave no gap.
        return Svg(path, (max(1, round(width)), max(1, round(height))), root, _cut_links(root))


def _fonts(root: Element) -> dict[str, Any]:
    """Loading the system's fonts is slow, and most art has no text."""
    texts = (element for element in root.iter() if _name(element.tag) == "text")
    if not any(words.strip() for text in texts for words in text.itertext()):
        return {"skip_system_fonts": True}
    from spritewright.formats.fonts import font_settings

    return font_settings()


def _parse(path: Path) -> Element:
    with gzip.open(path) if path.suffix.lower() == ".svgz" else path.open("rb") as file:
        data = file.read(MAX_SVG_BYTES + 1)
    check_count(len(data), MAX_SVG_BYTES, "bytes of SVG")
    root = ElementTree.fromstring(data.lstrip())
    if _name(root.tag) != "svg":
        raise SpritewrightError("not an image: it is XML, but not SVG")
    if root.tag == "svg":  # Copied out of a web page. The renderer needs this to draw text.
        root.set("xmlns", "http://www.w3.org/2000/svg")
    return root


def _name(qualified: str) -> str:
    return qualified.rpartition("}")[2]


def _cut_links(root: Element) -> tuple[str, ...]:
    """The renderer would open any local file that a picture element names."""
    cut = []
    for element in root.iter():
        if _name(element.tag) in ("image", "feImage"):
            for key, link in list(element.attrib.items()):
                if _name(key) == "href" and not _EMBEDDED.match(link):
                    cut.append(element.attrib.pop(key))
    return tuple(cut)


def _page_size(root: Element, box: list[float]) -> tuple[float, float]:
    width, height = _length(root.get("width", "")), _length(root.get("height", ""))
    if width and height:
        return width, height
    if not box:
        raise SpritewrightError("this SVG has no size; give it a viewBox, or a width and height")
    zoom = width / box[2] or height / box[3] or 1
    return box[2] * zoom, box[3] * zoom


def _length(text: str) -> float:
    """In pixels; 0 if missing or relative."""
    match = _LENGTH.fullmatch(text)
    return max(0, float(match[1])) * _UNITS.get(match[2].lower(), 0) if match else 0
