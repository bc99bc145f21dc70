import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from spritewright.errors import OptionError, SpritewrightError
from spritewright.formats.palettes import parse_palette, read_palette, write_palette

COLORS = [[255, 0, 77], [0, 0, 0], [29, 43, 83]]


def swatch_exchange(*swatches):
    blocks = [b"\0\1\0\0" + model + struct.pack(f">{len(v)}fH", *v, 2) for model, v in swatches]
    body = b"".join(struct.pack(">HI", 1, len(block)) + block for block in blocks)
    return b"ASEF\0\1\0\0" + struct.pack(">I", len(blocks)) + body


ASE = swatch_exchange(*((b"RGB ", np.divide(color, 255)) for color in COLORS))
TEXT_FORMS = {
    "a.gpl": "GIMP Palette\nName: Été\nColumns: 3\n#\n255   0  77\tRed 2\n0 0 0\n29 43 83 Navy\n",
    "aseprite.gpl": "GIMP Palette\nChannels: RGBA\n255 0 77 255 A\n0 0 0 255 B\n29 43 83 255 C\n",
    "a.pal": "JASC-PAL\n0100\n3\n255 0 77\n0 0 0\n29 43 83\n",
    "a.txt": "; paint.net Palette File\nFFFF004D\nFF000000\n801D2B53\n",
    "a.hex": "ff004d\n000000\n1d2b53\n",
    "alpha.hex": "ff004dff\n000000ff\n1d2b5380\n",
    "typed.hex": "# my colours\n#FF004D red\n\n  #000 ; ink\n// sky\n0x1D2B53  # added\n",
    "pasted.txt": "#ff004d, #000000, #1d2b53",
    "named.hex": "#ff004d: red\n000000 = ink (grey 100)\n#1d2b53, navy blue\n",
    "hexlike.hex": "ff004d faded red01\n000000 coffee\n1d2b53 blue2\n",
    "array.hex": '["ff004d", "000000",\n "1d2b53"]',
    "cells.hex": "ff004d;000000;;\n;;;\n1d2b53;navy;;\n",
    "notes.hex": "#Shadows\nff004d ; was ff0000\n000000 # or 111111\n1d2b53 // add 2 more\n",
    "css.txt": "#ff004dff\n#000000ff\n#1d2b53ff\n",
    "self-named.gpl": "GIMP Palette\n255 0 77\t255 0 77\n0, 0, 0, ink\n29 43 83 12\n",
}


@pytest.mark.parametrize("name", TEXT_FORMS)
@pytest.mark.parametrize(
    "resave",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.upper().rstrip().encode("cp1252"),
        lambda text: f"\n{text.lower()}\n \n".encode(),
    ],
)
def test_text_palettes_as_people_save_them(tmp_path, name, resave):
    path = tmp_path / name.upper()
    path.write_bytes(resave(TEXT_FORMS[name]))
    assert read_palette(path).tolist() == COLORS


@given(st.integers(0, 2), st.integers(0, 5), st.sampled_from("OolIgxZ"), st.sampled_from(["", "#"]))
def test_one_wrong_character_never_shifts_the_indices(which, place, wrong, mark):
    words = ["ff004d", "008751", "1d2b53"]
    words[which] = words[which][:place] + wrong + words[which][place + 1 :]
    for gap in ("\n", ", ", " ", ";"):
        with pytest.raises(SpritewrightError, match=r"line [123]: "):
            parse_palette(gap.join(mark + word for word in words).encode(), ".hex")


def test_adobe_palettes():
    table = np.array(COLORS, np.uint8).tobytes().ljust(768, b"\0")
    assert parse_palette(table + b"\0\3\xff\xff", ".act").tolist() == COLORS
    assert parse_palette(table, ".act")[:3].tolist() == COLORS
    assert parse_palette(ASE, ".ase").tolist() == COLORS
    assert parse_palette(swatch_exchange((b"Gray", [0.2])), ".ase").tolist() == [[51, 51, 51]]


def test_a_swatch_image_is_read_in_order_without_its_clear_pixels(tmp_path):
    row = np.array([[[9, 9, 9, 0], *([*color, 255] for color in COLORS)]], np.uint8)
    Image.fromarray(row.repeat(8, 0).repeat(8, 1)).save(tmp_path / "swatch.png")
    assert read_palette(tmp_path / "swatch.png").tolist() == COLORS


@pytest.mark.parametrize("name", ["out.gpl", "out.HEX", "out.png"])
def test_a_written_palette_reads_back(tmp_path, name):
    write_palette(tmp_path / name, np.array(COLORS, np.uint8))
    assert read_palette(tmp_path / name).tolist() == COLORS


def test_other_forms_are_not_written(tmp_path):
    with pytest.raises(OptionError, match=r"\.gpl"):
        write_palette(tmp_path / "out.act", np.array(COLORS, np.uint8))


@pytest.mark.parametrize(
    ("suffix", "data", "cause"),
    [
        (".hex", b"", "no colours"),
        (".hex", b"ff004d\nff04d\n", "line 2: 'ff04d'"),
        (".hex", b"#ff004d\n#ff04d\n", "line 2: '#ff04d'"),
        (".hex", b"#ff004d\n#ffaag0\n", "line 2: '#ffaag0'"),
        (".hex", b"ff004d, 00000, 1d2b53\n", "line 1: '00000'"),
        (".hex", b"1d2b53, ffOO4d, ffa300", "line 1: 'ffOO4d'"),
        (".hex", b"1d2b53, ffOO4d", "line 1: 'ffOO4d'"),
        (".hex", b"1d2b53, ffa300, oops", "line 1: 'oops'"),
        (".hex", b"1d2b53 f04", "line 1: 'f04'"),
        (".hex", b"1d2b53 ff004dffa300", "line 1: 'ff004dffa300'"),
        (".hex", b"#1d2b53\n#FFOO4D\n#ffa300", "line 2: '#FFOO4D'"),
        (".hex", b"#1d2b53\n#f04d", "line 2: '#f04d'"),
        (".hex", b"#1d2b53\n#ff004d#ffa300", "line 2"),
        (".hex", b"#1d2b53\n\n#add more later", "line 3: '#add' may be a colour or a word"),
        (".hex", b"#1d2b53 facade", "line 1: 'facade' may be"),
        (".hex", b"1d2b53 navy, ff004d red", "line 1: 'ff004d' follows a name"),
        (".hex", b"FF1D2B53\nFFFF004D", "line 1: 'FF1D2B53' looks like aarrggbb"),
        (".txt", b"1d2b53ff\n00e436ff", "line 1: '1d2b53ff' looks like rrggbbaa"),
        (".gpl", b"GIMP Palette\n0 0 0 29 43 83\n", "line 2: it holds two"),
        (".pal", b"JASC-PAL\n0100\n1\n0 0 0, 29 43 83\n", "line 4: it holds two"),
        (".hex", "ff004d".encode("utf-16"), "UTF-16"),
        (".hex", b"ff004d\n" * 5000, "limit"),
        (".gpl", b"GIMP Palette\n256 0 0\n", "line 2"),
        (".gpl", b"GIMP Palette\n0 0 0.5\n", "line 2"),
        (".pal", b"JASC-PAL\n0100\n3\n0 0 0\n", "promises 3"),
        (".pal", b"JASC-PAL\n", "number of its colours"),
        (".pal", b"RIFF\0\0\0\0PAL ", "RIFF"),
        (".pal", bytes(768), "raw binary"),
        (".aco", b"\0\1\0\1", ".aco"),
        (".act", bytes(100), "768"),
        (".ase", ASE[:-9], "truncated"),
        (".ase", swatch_exchange((b"CMYK", [0, 0, 0, 1])), "CMYK"),
        (".ase", swatch_exchange((b"RGB ", [np.nan, 0, np.inf])), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_palette_is_refused_with_its_cause(suffix, data, cause):
    with pytest.raises(SpritewrightError, match=cause):
        parse_palette(data, suffix)


@given(
    st.sampled_from([ASE, *map(str.encode, TEXT_FORMS.values())]), st.integers(0, 80), st.binary()
)
def test_damage_gives_colours_or_a_refusal(clean, place, junk):
    try:
        colors = parse_palette(clean[:place] + junk + clean[place + 2 :], ".pal")
    except SpritewrightError as error:
        assert "\n" not in str(error)
    else:
        assert colors.shape[1:] == (3,)


def test_reference_palettes(shared):
    folder = shared / "formats/palette"
    for first, second in [
        ("db32.act", "db32.gpl"),
        ("pear36.hex", "pear36-sep-rn.gpl"),
        ("pear36.hex", "pear36-transparency.hex"),
    ]:
        assert np.array_equal(read_palette(folder / first), read_palette(folder / second))
    counts = {"16pal_v20.act": 16, "DB16.pal": 16, "Default.gpl": 23, "PaintNet.txt": 96}
    counts |= {"jasc256.pal": 256, "wisteric-17.ase": 17, "sweetie-16-32x.png": 16}
    assert {name: len(read_palette(folder / name)) for name in counts} == counts
    for name, form in {"solarized.ase": "Lab", "atari-7800-palette.pal": "raw"}.items():
        with pytest.raises(SpritewrightError, match=form):
            read_palette(folder / name)
