"""One HTML page that shows each source beside its output, and needs no other file."""

import io
from base64 import b64encode
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from html import escape
from pathlib import Path

from PIL import Image

from spritewright.errors import OptionError, SpritewrightError
from spritewright.formats.atomic import write_atomically
from spritewright.formats.read import is_small_still, read_image
from spritewright_pipeline.outcome import Outcome, State
from spritewright_pipeline.report.text import label, summary

_SIDE, _SCROLL_BAR = 192, 16
_MOST_PICTURED = 500
_MOST_SOURCES = 9
_MARK = '<!doctype html>\n<meta charset="utf-8">\n<meta name="generator" content="Spritewright">\n'
_HEAD = f"""{_MARK}<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Spritewright build</title>
<style>
:root {{ color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif }}
body {{ margin: 1.5rem; overflow-wrap: anywhere }}
h1 {{ margin: 0 }}
main {{ display: grid; gap: 1rem;
  grid-template-columns: repeat(auto-fill, minmax(min(100%, 420px), 1fr)) }}
article {{ border: 1px solid #8885; border-radius: 8px; padding: .75rem }}
h2 {{ font-size: 1rem; margin: 0 0 .5rem }}
b {{ float: right; margin-left: .5rem; padding: 0 .5rem; border-radius: 1rem; font-size: .85rem;
  color: #fff; background: #667 }}
.built b {{ background: #18733a }}
.failed b, .kept b {{ background: #b3261e }}
.retouched b {{ background: #8a5a00 }}
section {{ display: grid; grid-template-columns: 1fr 1fr; gap: .5rem }}
figure {{ margin: 0; min-width: 0 }}
figure div {{ height: {_SIDE}px; display: flex; flex-wrap: wrap; place-content: safe center;
  align-items: center; overflow: auto hidden;
  background: repeating-conic-gradient(#8883 0 25%, #8881 0 50%) 0 0 / 16px 16px }}
figcaption {{ font-size: .85rem; opacity: .8 }}
img {{ max-width: 100%; max-height: 100%; object-fit: contain }}
.sharp {{ image-rendering: pixelated; max-width: none; flex: none }}
</style>
"""


def check_page(path: Path) -> None:
    """Before the build, so that a slip costs no time."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise OptionError(f"{path}: --report writes a web page; end its name with .html")
    if path.is_file() and not path.read_bytes().replace(b"\r", b"").startswith(_MARK.encode()):
        raise OptionError(f"{path}: this is not a report of Spritewright's; name another file")


def write_page(path: Path, root: Path, outcomes: Sequence[Outcome], dry_run: bool) -> None:
    """Problems come first, then changes. A very long page shows its last entries in words only."""
    ordered = sorted(outcomes, key=lambda outcome: list(State).index(outcome.state))
    with ThreadPoolExecutor(2) as pool:
        figures = list(pool.map(lambda one: _figures(one, root), ordered[:_MOST_PICTURED]))
    figures += [""] * (len(ordered) - len(figures))
    cards = "".join(_card(*pair, dry_run) for pair in zip(ordered, figures, strict=True))
    body = f"<h1>{escape(root.name)}</h1>\n<p>{summary(outcomes, dry_run)}</p>\n"
    body += f"<main>\n{cards}</main>\n"
    write_atomically(path, (_HEAD + body).encode(errors="replace"))


def _card(outcome: Outcome, figures: str, dry_run: bool) -> str:
    title = f"<b>{label(outcome.state, dry_run)}</b><h2>{escape(outcome.name)}</h2>"
    message = f"<p>{escape(outcome.message)}</p>" if outcome.message else ""
    return f'<article class="{outcome.state}">{title}{figures}{message}</article>\n'


def _figures(outcome: Outcome, root: Path) -> str:
    sources = outcome.sources
    if not sources or outcome.state is State.REMOVED:
        return ""
    side = _SIDE if len(sources) == 1 else _SIDE // (2 if len(sources) <= 4 else 3) - 4
    paths = [root / source for source in sources[:_MOST_SOURCES]]
    if outcome.state is State.FAILED:  # Reading it may be what ended a worker.
        paths = list(filter(is_small_still, paths))
    before = "".join(_before(path, side) for path in paths)
    more = f" and {len(sources) - 1} more" if len(sources) > 1 else ""
    pair = _figure(before, sources[0] + more) + _figure(*_after(root / outcome.name))
    return f"<section>{pair}</section>"


def _figure(pictures: str, caption: str) -> str:
    shown = pictures or "no picture"
    return f"<figure><div>{shown}</div><figcaption>{escape(caption)}</figcaption></figure>"


def _before(path: Path, side: int) -> str:
    if (image := _opened(path)) is None:
        return ""
    image.thumbnail((side, side))
    return f'<img alt="before" src="{_address(image, "webp")}">'


def _after(path: Path) -> tuple[str, str]:
    """With its caption. Enlarged by a whole number, so that every pixel is the same size."""
    if (image := _opened(path)) is None:
        return "", ""
    size, zoom = f"{image.width}\N{MULTIPLICATION SIGN}{image.height}", _SIDE // max(image.size)
    if image.width >= 2 * image.height:  # A strip of frames scrolls sideways.
        zoom = min(4, (_SIDE - _SCROLL_BAR) // image.height)
    if not zoom:
        image.thumbnail((2 * _SIDE, 2 * _SIDE))
    width = f' class="sharp" width="{image.width * zoom}"' if zoom else ""
    return f'<img alt="after"{width} src="{_address(image, "png")}">', size


def _opened(path: Path) -> Image.Image | None:
    try:
        return Image.fromarray(read_image(path))
    except SpritewrightError:
        return None


def _address(image: Image.Image, kind: str) -> str:
    encoded = io.BytesIO()
    image.save(encoded, kind)
    return f"data:image/{kind};base64,{b64encode(encoded.getvalue()).decode()}"
