"""Lets an open file stand in for a path. Readers open a file more than once, so they get a copy."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from spritewright.errors import SpritewrightError
from spritewright.formats.failures import FileError, blaming
from spritewright.formats.limits import MAX_FILE_OBJECT_BYTES, check_count

_BLOCK = 2**20
# Readers go by the extension for these, and a file object often has none.
_SIGNATURES = {
    ".png": rb"\x89PNG",
    ".gif": rb"GIF8",
    ".jpg": rb"\xff\xd8\xff",
    ".bmp": rb"BM....\0\0",
    ".tif": rb"II\*\0|MM\0\*",
    ".webp": rb"RIFF....WEBP",
    ".avif": rb"....ftypavi[fs]",
    ".psd": rb"8BPS",
    ".ora": rb"PK\x03\x04",
    ".svg": rb"(\xef\xbb\xbf)?\s*<(svg|\?xml|!)",
    ".svgz": rb"\x1f\x8b\x08",
    ".mp4": rb"....ftyp",
    ".mkv": rb"\x1a\x45\xdf\xa3",
    ".avi": rb"RIFF....AVI ",
}


def name_of(file: IO[Any]) -> Path:
    """For messages."""
    name = getattr(file, "name", None)
    return Path(os.fsdecode(name) if name and isinstance(name, str | bytes) else "the file object")


@contextmanager
def copy_of(file: IO[Any]) -> Iterator[Path]:
    """All of `file`, which stays open. A failure to read the copy is told under `file`'s name."""
    name = name_of(file)
    with ExitStack() as stack:
        with blaming(name), _explaining():
            folder = stack.enter_context(TemporaryDirectory(prefix="spritewright-"))
            path = _save(file, Path(folder), name)
        try:
            yield path
        except FileError as error:
            if error.path != path:
                raise
            raise FileError(name, error.cause) from error


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise SpritewrightError('it is open as text; open it with mode "rb"') from error
    except Exception as error:  # Any class may have a `read`, and raise its own errors from it.
        if isinstance(error, SpritewrightError | MemoryError):
            raise
        cause = f'cannot be read ({error}); give a file that is open with mode "rb"'
        raise SpritewrightError(cause) from error


def _save(file: IO[Any], folder: Path, name: Path) -> Path:
    # From its start, as in Pillow: a buffer that was just written stands at its end.
    with suppress(AttributeError, OSError):
        file.seek(0)
    draft, head = folder / "draft", b""
    with draft.open("wb") as copy:
        while block := file.read(_BLOCK):
            data = block.encode() if isinstance(block, str) else block
            head += data[: 256 - len(head)]
            copy.write(data)
            check_count(copy.tell(), MAX_FILE_OBJECT_BYTES, "bytes in a file object")
    found = (suffix for suffix, start in _SIGNATURES.items() if re.match(start, head, re.DOTALL))
    stem = re.sub(r"\W", "_", name.stem[:40])
    return draft.rename(folder / f"{stem}{next(found, name.suffix[:16])}")
