from pathlib import Path

import numpy as np
from PIL import Image

import spritewright


def test_the_command_gives_what_python_gives(run, figure, wear):
    Image.fromarray(wear(figure(), 9.5)).save("art.png")
    run("snap art.png -o sprite.png --colors 4 --scale 2")
    expected = spritewright.snap("art.png", colors=4, scale=2)
    assert np.array_equal(Image.open("sprite.png").convert("RGBA"), expected.convert("RGBA"))


def test_a_picture_with_no_grid_fails_alone_in_one_line(run, figure, wear, examples, listing):
    Path("art").mkdir()
    Image.fromarray(wear(figure(), 9.5)).save("art/worn.png")
    Image.fromarray(examples.lighthouse).save("art/smooth.png")
    (line,) = run("snap art -o sprites", status=1).stderr.splitlines()
    assert "smooth.png" in line
    assert "use pixelize" in line
    assert listing("sprites") == ["worn.png"]


def test_an_animation_or_a_sequence_may_open_on_a_plain_frame(run, figure, wear):
    frames = [Image.fromarray(wear(cells, 9.5)) for cells in (figure() * 0, figure())]
    frames[0].save("walk.png", save_all=True, append_images=frames[1:], duration=100)
    for index, frame in enumerate(frames):
        frame.save(f"{index}.png")
    run("snap walk.png -o file.gif")
    run("snap 0.png 1.png --sequence --fps 10 -o stills.gif")
    with Image.open("file.gif") as made:
        assert (made.size, made.n_frames) == ((26, 22), 2)
    assert Path("file.gif").read_bytes() == Path("stills.gif").read_bytes()


def test_wrong_options_are_named(run):
    assert "outline-color" in run("snap a.png -o b.png --outline-color 000", status=2).output
    assert "cell takes" in run("snap a.png -o b.png --cell 0.5", status=2).output
