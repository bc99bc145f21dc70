"""The files that these tests read are put together here, field by field, from the specification."""

import json
import random
import shutil
import struct
import subprocess
import sys
import zlib
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageCms

from spritewright import SpritewrightError
from spritewright.formats.animated import read_animation
from spritewright.formats.animation import Animation, Frame, Tag
from spritewright.formats.palettes import read_palette
from spritewright.formats.read import read_image
from spritewright.formats.write import write_animation, write_image

RED, GREEN, BLUE, CLEAR = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]
MASKS = 0x1FFFFFFF, 1 << 31, 1 << 30, 1 << 29


def chunk(kind, body):
    return struct.pack("<IH", 6 + len(body), kind) + body


def text(words):
    return struct.pack("<H", len(words.encode())) + words.encode()


def layer(flags=1, kind=0, depth=0, mode=0, opacity=255):
    fields = struct.pack("<6HB3x", flags, kind, depth, 0, 0, mode, opacity)
    return chunk(0x2004, fields + text("Glow") + bytes(4 * (kind == 2)))


def any_cel(index, kind, body, x=0, y=0, opacity=255, z=0):
    return chunk(0x2005, struct.pack("<HhhBHh5x", index, x, y, opacity, kind, z) + body)


def cel(index, rows, **place):
    pixels = np.array(rows, np.uint8)
    size = struct.pack("<HH", pixels.shape[1], len(pixels))
    return any_cel(index, 2, size + zlib.compress(pixels.tobytes()), **place)


def link(index, frame):
    return any_cel(index, 1, struct.pack("<H", frame))


def tileset(tiles, flags=6):
    pixels = np.array(tiles, np.uint8)
    fields = struct.pack("<IIIHHh14x", 0, flags, len(pixels), pixels.shape[2], pixels.shape[1], 1)
    packed = zlib.compress(pixels.tobytes())
    return chunk(0x2023, fields + text("") + struct.pack("<I", len(packed)) + packed)


def tilemap(row, bits=32):
    fields = struct.pack("<HHH4I10x", len(row), 1, bits, *MASKS)
    return any_cel(0, 3, fields + zlib.compress(np.array(row, "<u4").tobytes()))


def palette(*colors, first=0):
    fields = struct.pack("<III8x", first + len(colors), first, first + len(colors) - 1)
    return chunk(0x2019, fields + b"".join(b"\1\0" + bytes(one) + text("Ink") for one in colors))


def tags(*listed):
    each = (struct.pack("<HHBH10x", *fields) + text(name) for name, *fields in listed)
    return chunk(0x2018, struct.pack("<H8x", len(listed)) + b"".join(each))


def sprite(*frames, size=(1, 1), bits=32, flags=1, milliseconds=50):
    body = b"".join(
        struct.pack("<IHHH2xI", 16 + sum(map(len, one)), 0xF1FA, len(one), milliseconds, 0)
        + b"".join(one)
        for one in frames
    )
    header = struct.pack("<I5HIH", 128 + len(body), 0xA5E0, len(frames), *size, bits, flags, 70)
    return header.ljust(128, b"\0") + body


@pytest.fixture
def saved(tmp_path):
    def save(data, name="hero.aseprite"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return save


def frames_of(path):
    animation = read_animation(path)
    return [frame.pixels for frame in animation] if animation else [read_image(path)]


def test_every_sample_equals_aseprites_own_export(shared):
    folder, compared = shared / "formats/aseprite", 0
    for export in sorted(folder.glob("*.png")):
        stem, number = export.stem, 1
        if not (folder / f"{stem}.aseprite").exists():
            stem, number = stem[:-3], int(stem[-2:])
        if stem == "blend_saturation_bug":
            with pytest.raises(SpritewrightError, match="blend mode Saturation is not read"):
                read_image(folder / f"{stem}.aseprite")
            continue
        expected = read_image(export)
        pixels = frames_of(folder / f"{stem}.aseprite")[number - 1]
        assert np.array_equal(pixels, expected * (expected[..., 3:] > 0)), export.name
        compared += 1
    assert compared >= 21


GROUP = [layer(), layer(kind=1, opacity=0), layer(depth=1), cel(0, [[RED]]), cel(2, [[BLUE]])]
TWO = [cel(0, [[RED]]), cel(1, [[BLUE]])]
STACKS = {
    "the later layer is on top": (sprite([layer(), layer(), *TWO]), BLUE),
    "hidden": (sprite([layer(), layer(flags=0, mode=13), *TWO]), RED),
    "reference": (sprite([layer(), layer(flags=65), *TWO]), RED),
    "hidden group": (sprite([layer(), layer(flags=0, kind=1), *GROUP[2:]]), RED),
    "a group's opacity without the flag": (sprite(GROUP), BLUE),
    "a group's opacity": (sprite(GROUP, flags=3), RED),
    "opacity": (sprite([layer(), layer(opacity=51), *TWO]), [204, 0, 51, 255]),
    "opacity without the flag": (sprite([layer(), layer(opacity=0), *TWO], flags=0), BLUE),
    "z-index": (sprite([layer(), layer(), cel(0, [[RED]], z=1), TWO[1]]), RED),
    "past the corner": (sprite([layer(), cel(0, [[RED, RED], [RED, BLUE]], x=-1, y=-1)]), BLUE),
    "outside": (sprite([layer(), cel(0, [[RED]], x=-3)]), CLEAR),
    "raw": (sprite([layer(), any_cel(0, 0, b"\1\0\1\0" + bytes(RED))]), RED),
    "grey": (sprite([layer(), cel(0, [[[9, 200]]])], bits=16), [9, 9, 9, 200]),
    "clear index": (sprite([palette(RED), layer(), cel(0, [[0]])], bits=8), CLEAR),
    "background": (sprite([palette(RED), layer(flags=9), cel(0, [[0]])], bits=8), RED),
    "six bits": (sprite([chunk(17, b"\1\0\1\1?\0\0"), layer(), cel(0, [[1]])], bits=8), RED),
    "an unknown chunk": (sprite([chunk(0x7777, b"new"), layer(), TWO[0]]), RED),
}


@pytest.mark.parametrize("case", STACKS)
def test_layers_are_flattened(saved, case):
    data, color = STACKS[case]
    assert read_image(saved(data, "named.png")).tolist() == [[color]]


def relit(colors, like):
    """The W3C's SetLum, for colours that stay in range."""
    return colors + ((like - colors) @ [0.3, 0.59, 0.11])[..., None]


def hard_light(b, s):
    return np.where(s <= 0.5, 2 * b * s, 1 - 2 * (1 - b) * (1 - s))


FORMULAS = {
    1: lambda b, s: b * s,
    2: lambda b, s: 1 - (1 - b) * (1 - s),
    3: lambda b, s: hard_light(s, b),
    4: np.minimum,
    5: np.maximum,
    6: lambda b, s: b / (1 - s),
    7: lambda b, s: 1 - (1 - b) / s,
    8: hard_light,
    9: lambda b, s: b + (2 * s - 1) * np.where(s <= 0.5, b * (1 - b), np.sqrt(b) - b),
    10: lambda b, s: abs(b - s),
    11: lambda b, s: b + s - 2 * b * s,
    14: lambda b, s: relit(s, b),
    15: relit,
    16: lambda b, s: b + s,
    17: lambda b, s: b - s,
    18: lambda b, s: b / s,
}


@pytest.mark.parametrize("mode", FORMULAS)
def test_a_blend_mode_follows_its_formula(saved, mode):
    below, above = np.random.default_rng(mode).integers(85, 171, (2, 16, 16, 4))
    below[..., 3] = above[..., 3] = 255
    data = sprite([layer(), layer(mode=mode), cel(0, below), cel(1, above)], size=(16, 16))
    expected = FORMULAS[mode](below[..., :3] / 255, above[..., :3] / 255).clip(0, 1) * 255
    assert abs(read_image(saved(data))[..., :3] - expected).max() <= 1.001


def test_tiles_are_flipped_and_turned(saved):
    tile = np.array([[RED, GREEN], [BLUE, CLEAR]])
    places = [0, 1, 1 | MASKS[1], 1 | MASKS[2], 1 | MASKS[1] | MASKS[3], 0xFFFFFFFF]
    data = sprite([tileset([tile * 0, tile]), layer(kind=2), tilemap(places)], size=(12, 2))
    expected = [tile * 0, tile, tile[:, ::-1], tile[::-1], np.rot90(tile, -1), tile * 0]
    assert np.array_equal(read_image(saved(data)), np.hstack(expected))


def test_an_animation_has_its_links_palettes_times_and_tags(saved):
    first = [palette(CLEAR, RED), layer(), tags(("run", 0, 9, 3, 2), ("gone", 7, 8, 0, 0))]
    frames = [*first, cel(0, [[1]])], [palette(BLUE, first=1), link(0, 0)], []
    path = saved(sprite(*frames, bits=8, milliseconds=0))
    animation = read_animation(path)
    assert [frame.pixels[0, 0].tolist() for frame in animation] == [RED, BLUE, CLEAR]
    assert {frame.seconds for frame in animation} == {Fraction(70, 1000)}
    assert animation.tags == (Tag("run", range(3), 2, is_reversed=True, is_ping_pong=True),)
    assert read_palette(path).tolist() == [CLEAR[:3], RED[:3]]


@pytest.mark.parametrize(
    ("more", "order"),
    [
        ((0, False, False), "123"),
        ((0, True, False), "321"),
        ((0, False, True), "1232"),
        ((0, True, True), "3212"),
        ((2, False, False), "123123"),
        ((1, False, True), "123"),
        ((3, False, True), "1232123"),
    ],
)
def test_a_tag_plays_in_its_direction(more, order):
    assert "".join(map(str, Tag("run", range(1, 4), *more).played())) == order


def test_a_profile_converts_the_picture_and_the_palette_alike(saved):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    profile = chunk(0x2007, struct.pack("<H14xI", 2, len(swapped)) + swapped)
    path = saved(sprite([profile, palette(RED), layer(), TWO[0]]))
    assert abs(read_image(path)[0, 0] - np.array(BLUE)).max() <= 1
    assert np.array_equal(read_palette(path)[0], read_image(path)[0, 0, :3])


def test_content_tells_aseprite_from_adobe(saved):
    assert read_palette(saved(sprite([palette(RED, BLUE)]), "a.ase")).tolist() == [
        RED[:3],
        BLUE[:3],
    ]
    swatch = b"\0\0RGB " + struct.pack(">3fH", 0, 1, 0, 2)
    adobe = saved(b"ASEF\0\1\0\0" + struct.pack(">IHI", 1, 1, len(swatch)) + swatch, "b.ase")
    assert read_palette(adobe).tolist() == [GREEN[:3]]
    with pytest.raises(SpritewrightError, match="Adobe's swatches, not a picture"):
        read_image(adobe)


VAST = any_cel(0, 2, struct.pack("<HH", 16000, 16000))
REFUSED = {
    "blend mode Hue is not read; merge the layer 'Glow'": sprite([layer(mode=12), TWO[0]]),
    "blend mode 99": sprite([layer(mode=99), TWO[0]]),
    "layers of type 3": sprite([layer(kind=3)]),
    "cels of type 4": sprite([layer(), any_cel(0, 4, b"")]),
    "16-bit tilemaps": sprite([layer(kind=2), tilemap([1], bits=16)]),
    "tileset in another file": sprite([tileset([[[RED]]], 1), layer(kind=2), tilemap([0])]),
    "not square": sprite([tileset([[[RED, RED]]]), layer(kind=2), tilemap([MASKS[3]])]),
    "ends early": sprite([layer(), TWO[0]])[:-3],
    "rows are missing": sprite([layer(), any_cel(0, 2, b"\2\0\2\0" + zlib.compress(b"1"))]),
    "linked to one that is missing": sprite([layer(), link(0, 0)]),
    "limit of 300,000,000 pixels;": sprite([], size=(65535, 65535)),
    "limit of 10,000 frames": sprite(*[[]] * 10_001),
    "pixels in all frames": sprite(*[[]] * 20, size=(16000, 16000)),
    "pixels in a cel": sprite([layer(), any_cel(0, 2, b"\xff" * 4)]),
    "pixels in all cels": sprite([layer(), VAST], *[[link(0, 0)]] * 20),
    "groups within each other": sprite([layer(depth=65)]),
    "layers and cels": sprite([])[:-4] + b"\xff" * 4,
    "entries in its palette": sprite([chunk(0x2019, b"\xff" * 20)]),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_is_exotic_damaged_or_vast_is_refused_by_name(saved, cause):
    with pytest.raises(SpritewrightError, match=f"hero.aseprite: .*{cause}"):
        frames_of(saved(REFUSED[cause]))


def test_damage_gives_a_picture_or_one_line(saved):
    tiled = sprite([tileset([[[RED]], [[BLUE]]]), layer(kind=2), tilemap([0, 1])], size=(2, 1))
    first = [palette(RED, BLUE), layer(), tags(("a", 0, 1, 2, 0)), cel(0, [[1]])]
    clean = [data for data, _ in STACKS.values()] + [tiled, sprite(first, [link(0, 0)], bits=8)]
    rng, outcomes = random.Random(0), set()
    for _ in range(1500):
        data = bytearray(rng.choice(clean))
        for _ in range(rng.randint(1, 3)):
            # The canvas is left alone: a vast one is sound, and only slow.
            place = rng.choice([6, 12, 14, 28, *range(128, len(data))])
            data[place] = rng.choice([0, 1, 2, 3, 255, rng.randrange(256)])
        try:
            assert all(one.shape[2:] == (4,) for one in frames_of(saved(data)))
            outcomes.add("read")
        except SpritewrightError as error:
            assert "\n" not in str(error)
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


def art(colors, alpha, count=3):
    """Frames with a clear corner, and a palette whose first colour none of them uses."""
    rng = np.random.default_rng(colors)
    codes = rng.choice(2**24, colors, replace=False).astype("<u4")
    table = codes.view(np.uint8).reshape(-1, 4)
    table[:, 3] = alpha
    frames = table[rng.integers(1, colors, (count, 24, 40))]
    frames[:, 0, 0] = 0
    return frames, table[:, :3].copy()


def write(path, frames, colors, seconds=Fraction(1, 24), **more):
    timed = [Frame(pixels, seconds) for pixels in frames]
    write_animation(path, Animation(lambda: iter(timed), len(timed), **more), colors)


FORMS = [(4, 255, 8), (255, 255, 8), (256, 255, 32), (600, 255, 32), (4, 90, 32)]
WALK = Tag("marche \N{SNOWMAN}", range(1, 3), 4, is_ping_pong=True), Tag("idle", range(1))


@pytest.mark.parametrize(("count", "alpha", "bits"), FORMS)
def test_what_is_written_comes_back(tmp_path, count, alpha, bits):
    frames, colors = art(count, alpha)
    write(path := tmp_path / "a.aseprite", frames, colors, tags=WALK)
    assert np.array_equal(frames_of(path), frames)
    assert np.array_equal(read_palette(path), colors)
    assert read_animation(path).tags == WALK
    assert [frame.seconds * 1000 for frame in read_animation(path)] == [42, 41, 42]
    assert struct.unpack("<I8xH", path.read_bytes()[:14]) == (path.stat().st_size, bits)
    for given in (colors, None):
        write_image(path, frames[0], given)
        assert np.array_equal(frames_of(path), frames[:1])


def test_the_number_of_plays_is_kept_in_a_tag(tmp_path):
    write(path := tmp_path / "jump.ase", *art(4, 255), plays=2)
    assert (read_animation(path).plays, read_animation(path).tags) == (
        2,
        (Tag("jump", range(3), 2),),
    )


def test_a_format_without_tags_says_that_it_loses_them(tmp_path, caplog):
    write(tmp_path / "a.gif", *art(4, 255), tags=(Tag("all", range(3)),))
    assert not caplog.text
    write(tmp_path / "a.gif", *art(4, 255), tags=WALK)
    assert "holds no tags" in caplog.text


def test_a_side_that_the_format_cannot_state_is_refused(tmp_path):
    with pytest.raises(SpritewrightError, match="65535 pixels a side"):
        write_image(tmp_path / "a.aseprite", np.zeros((1, 65536, 4), np.uint8))


_SECOND_READER = """
const [, folder, file] = process.argv;
const sprite = new (require(folder))(require("fs").readFileSync(file), file);
sprite.parse();
console.log(JSON.stringify({...sprite, _buffer: undefined}));
"""


@pytest.mark.parametrize(("count", "alpha", "bits"), FORMS)
def test_a_second_reader_finds_what_was_written(tmp_path, count, alpha, bits):
    reader = Path(sys.prefix, "node_modules/ase-parser")
    if not (reader.is_dir() and shutil.which("node")):
        pytest.skip("needs Node.js, and `npm install --prefix .venv ase-parser`")
    frames, colors = art(count, alpha)
    write(path := tmp_path / "a.aseprite", frames, colors, tags=WALK)
    found = json.loads(subprocess.check_output(["node", "-e", _SECOND_READER, reader, path]))
    entries = [[c["red"], c["green"], c["blue"], c["alpha"]] for c in found["palette"]["colors"]]
    assert (found["width"], found["height"], found["colorDepth"]) == (40, 24, bits)
    assert [entry[:3] for entry in entries[:count]] == colors.tolist()
    assert [frame["frameDuration"] for frame in found["frames"]] == [42, 41, 42]
    keys = "name", "from", "to", "animDirection", "repeat"
    assert [[tag[key] for key in keys] for tag in found["tags"]] == [
        [WALK[0].name, 1, 2, "Ping-pong", 4],
        ["idle", 0, 0, "Forward", 0],
    ]
    stored = np.array([frame["cels"][0]["rawCelData"]["data"] for frame in found["frames"]])
    if bits == 8:
        assert stored[0, 0] == found["paletteIndex"] == count
        stored = np.array(entries)[stored]
    assert np.array_equal(stored.reshape(frames.shape), frames)
