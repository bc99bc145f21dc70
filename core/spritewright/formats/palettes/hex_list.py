"""Lists of hex colours, as people type them. A line is read whole, or refused by its number."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from spritewright.errors import SpritewrightError

Color = tuple[int, int, int]
Lines = list[tuple[int, str]]

_WORD = re.compile(r"[^\s,;:=|\"'“”‘’()\[\]{}]+")  # noqa: RUF001
_HEX = re.compile(r"(?:#|0x)?([0-9a-f]{8}|[0-9a-f]{6})|#([0-9a-f]{3})", re.IGNORECASE)
_ENGLISH = {"accede", "beaded", "bedded", "decade", "deface", "efface", "facade"}
_NAME = re.compile(r"(cocoa|coffee|face|faded|leaf|red)[0-9]*", re.IGNORECASE)
"""Names of colours that are nearly all hex digits."""
_WANTED = "six hex digits, such as ff004d, and put // before a comment"


class _Entry(NamedTuple):
    number: int
    word: str
    channels: bytes


def parse_hex_list(lines: Lines, alpha_first: bool) -> list[Color]:
    """With `alpha_first`, eight digits are aarrggbb, unless a # marks them as CSS's rrggbbaa."""
    entries = [entry for line in lines for entry in _entries(*line)]
    alpha_first = alpha_first and not any(entry.word.startswith("#") for entry in entries)
    _check_alpha_end([entry for entry in entries if len(entry.channels) == 4], alpha_first)
    colors = (entry.channels[-3:] if alpha_first else entry.channels[:3] for entry in entries)
    return [(red, green, blue) for red, green, blue in colors]


def not_a_color(number: int, found: str, wanted: str) -> SpritewrightError:
    return SpritewrightError(f"line {number}: {found[:40]!r} is not a colour; write {wanted}")


def _entries(number: int, line: str) -> Iterator[_Entry]:
    """Colours come first, then perhaps a name, then perhaps a comment."""
    line = "" if line.startswith(";") else line.partition("//")[0]
    words, is_named = list(_WORD.finditer(line)), False
    for place, found in enumerate(words):
        word = found[0]
        gap = line[words[place - 1].end() if place else 0 : found.start()]
        if match := _HEX.fullmatch(word):
            if is_named:
                raise SpritewrightError(
                    f"line {number}: {word!r} follows a name; "
                    "give each named colour its own line, or put // before a comment"
                )
            _check_is_no_word(number, word, [other[0] for other in words[place + 1 :]], place)
            digits = match[1] or "".join(digit * 2 for digit in match[2])
            yield _Entry(number, word, bytes.fromhex(digits))
        elif _is_mistyped(word) and not (is_named and word.isdigit() and len(word) < 5):
            raise not_a_color(number, word, _WANTED)
        elif word.startswith("#") or (place and ";" in gap and gap[0].isspace()):
            return
        elif place == 0 or (place > 1 and "," in gap and not is_named):
            raise not_a_color(number, word, _WANTED)
        else:
            is_named = True


def _is_mistyped(word: str) -> bool:
    """Whether a word that is no colour is more like one than like a name."""
    if _NAME.fullmatch(word):
        return False
    body = re.sub("^(#|0[xX])", "", word)
    is_marked, has_digit = body != word, any(map(str.isdigit, body))
    strays = len(re.sub("[0-9a-fA-FO" + ("o]" if has_digit else "]"), "", body))
    if len(body) < 3:
        return is_marked and has_digit and not strays
    if is_marked:
        is_unsayable = len(body) == 6 and body.isalnum() and not re.search("[aeiouy]", body, re.I)
        if strays <= len(body) / 3 or is_unsayable:
            return True
    if len(body) < 5:
        return has_digit and not strays
    if len(body) in (6, 8) and re.search(r"\d[a-z]", body, re.I):  # A name's digits come last.
        return strays <= 3
    has_pairs = len(body) == 6 and re.search(r"([a-f])\1.*([a-f])\2", body, re.I)
    return strays <= (1 if has_digit or has_pairs else 0)


def _check_is_no_word(number: int, word: str, following: list[str], place: int) -> None:
    """`#add more later` is a comment, though it begins with a colour."""
    letters = word.removeprefix("#").lower()
    is_short_word = len(letters) == 3 and letters.isalpha() and len(set(letters)) > 1
    is_in_prose = bool(following) and not _HEX.fullmatch(following[0])
    is_name = place > 0 and letters in _ENGLISH and not word.startswith("#")
    if is_name or (is_in_prose and (is_short_word or letters in _ENGLISH)):
        raise SpritewrightError(
            f"line {number}: {word!r} may be a colour or a word; "
            "put // before a comment, or write the colour in six digits on a line of its own"
        )


def _check_alpha_end(entries: list[_Entry], alpha_first: bool) -> None:
    """A palette is mostly opaque, so an ff at the other end of every colour tells of a mix-up."""
    own, other = (0, 3) if alpha_first else (3, 0)
    if len(entries) > 1 and all(entry.channels[other] == 255 for entry in entries):
        sheer = [entry for entry in entries if entry.channels[own] < 255]
        if len(sheer) > len(entries) / 2:
            form, suffix = ("rrggbbaa", ".hex") if alpha_first else ("aarrggbb", ".txt")
            raise SpritewrightError(
                f"line {sheer[0].number}: {sheer[0].word!r} looks like {form}; "
                f"write six digits, or save the list as {suffix} with no # before its colours"
            )
