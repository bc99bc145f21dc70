"""Tells what a file is from its first bytes, since extensions lie."""

from enum import Enum, auto
from pathlib import Path

from spritewright.errors import SpritewrightError

VIDEO_SUFFIXES = frozenset({".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi"})
PICTURE_SUFFIXES = frozenset(
    {".png", ".apng", ".jpg", ".jpeg", ".jfif", ".webp", ".gif", ".bmp", ".tga", ".tif", ".tiff"}
    | {".avif", ".psd", ".psb", ".kra", ".ora", ".svg", ".svgz"}
)
INPUT_SUFFIXES = PICTURE_SUFFIXES | VIDEO_SUFFIXES
"""What a folder scan picks up, in lower case."""

STILL_OUTPUTS = frozenset({".png", ".apng", ".gif", ".webp", ".bmp", ".tga", ".tif", ".tiff"})
VIDEO_OUTPUTS = VIDEO_SUFFIXES - {".avi"}
SUBSAMPLED_OUTPUTS = frozenset({".mp4", ".m4v", ".webm"})
"""Written as 4:2:0, the one form that every player takes."""
ANIMATED_OUTPUTS = VIDEO_OUTPUTS | {".png", ".apng", ".gif", ".webp"}

EXPORT_FIRST_SUFFIXES = frozenset({".xcf", ".aseprite"})
"""Art that cannot be read, and gets a message that says how to export it."""

DEFAULT_FPS = 10
"""For frames that state no time of their own. Browsers show such a GIF at this rate too."""


class Kind(Enum):
    BITMAP = auto()
    PHOTOSHOP = auto()
    ARCHIVE = auto()
    SVG = auto()
    VIDEO = auto()


def kind_of(path: Path) -> Kind:
    """Call this inside `reading(path)`."""
    with path.open("rb") as file:
        head = file.read(256)
    refuse_unreadable(head)
    suffix = path.suffix.lower()
    if head.startswith(b"8BPS"):
        return Kind.PHOTOSHOP
    if head.startswith(b"PK\x03\x04"):
        return Kind.ARCHIVE
    if suffix in (".svg", ".svgz") or b"<svg" in head[:5] or head.startswith(b"<?xml"):
        return Kind.SVG
    return Kind.VIDEO if suffix in VIDEO_SUFFIXES and head[:4] != b"GIF8" else Kind.BITMAP


def refuse_unreadable(head: bytes) -> None:
    if not head:
        raise SpritewrightError("the file is empty")
    if head.startswith(b"gimp xcf"):
        raise SpritewrightError(
            "GIMP's XCF is not read; in GIMP, choose File > Export As and export a PNG or "
            "OpenRaster (.ora) file"
        )
    if head[4:6] == b"\xe0\xa5":
        raise SpritewrightError(
            "Aseprite's own files are not read; in Aseprite, choose File > Export > Export As "
            "and export a PNG or GIF"
        )
    if head.startswith(b"version https://git-lfs"):
        raise SpritewrightError("this is a Git LFS pointer, not the art; run `git lfs pull`")
