from fractions import Fraction
from pathlib import Path

import numpy as np

from spritewright.color.builtin import builtin_palette
from spritewright.formats.animated import read_animation
from spritewright.formats.animation import Tag
from spritewright.formats.palettes import read_palette
from spritewright.formats.write import write_image


def test_a_sequence_becomes_a_file_that_keeps_its_tag_and_its_retouches(run, draw):
    draw("walk/1.png")
    draw("walk/2.png")
    command = "pixelize walk --sequence --fps 8 --cell 1 --palette pico-8 -o walk.aseprite"
    run(command)
    run("pixelize walk.aseprite -o out --cell 1 --palette walk.aseprite")
    again = Path("out/walk.aseprite")
    assert read_animation(again).tags == (Tag("walk", range(2)),)
    assert [frame.seconds for frame in read_animation(again)] == [Fraction(1, 8)] * 2
    assert np.array_equal(read_palette(again), builtin_palette("pico-8"))
    write_image(Path("walk.aseprite"), np.full((2, 2, 4), 255, np.uint8))
    assert "retouched" in run(command, status=1).stderr


def test_a_scan_passes_over_adobes_swatches_and_what_was_exported(run, draw, listing):
    draw("art/hero.png")
    for name in ("hero.aseprite", "gem.ase"):
        write_image(Path("art", name), np.full((2, 2, 4), 255, np.uint8))
    Path("art/swatches.ase").write_bytes(b"ASEF\0\1\0\0\0\0\0\0")
    run("pixelize art -o out --cell 1")
    assert listing("out") == ["gem.png", "hero.png"]
