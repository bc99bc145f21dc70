from pathlib import Path

import numpy as np
from PIL import Image

import spritewright


def bounds(name):
    with Image.open(name) as image:
        return image.size, image.convert("RGBA").getchannel("A").getbbox()


def test_the_command_gives_what_python_does(run, repository):
    poses = [repository / f"examples/{name}.svg" for name in ("knight", "slime")]
    run(f"pixelize '{poses[0]}' '{poses[1]}' -o out --size 24x24 --trim --together --colors 9")
    wanted = spritewright.pixelize_frames(poses, size="24x24", trim=True, together=True, colors=9)
    for pose, image in zip(poses, wanted, strict=True):
        with Image.open(f"out/{pose.stem}.png") as made:
            assert np.array_equal(made.convert("RGBA"), image.convert("RGBA"))


def test_each_folder_of_a_sequence_is_an_animation_of_its_own(run, draw):
    for step in range(3):
        draw(f"hero/walk/{step}.png", step=step)
    draw("hero/idle/0.png", step=5)
    run("pixelize hero -o out --sequence --together --trim")
    walk = [bounds(f"out/walk/{step}.png") for step in range(3)]
    assert walk == [((4, 2), (step, 0, step + 2, 2)) for step in range(3)]
    assert bounds("out/idle/0.png") == ((4, 2), (1, 0, 3, 2))


def test_a_damaged_pose_is_reported_once_and_the_rest_go_on(run, draw, listing):
    draw("poses/a.png")
    draw("poses/c.png", size=(16, 24))
    Path("poses/b.png").write_text("not a picture")
    error = run("pixelize poses -o out --together", status=1).stderr
    assert error.count("b.png") == 1
    assert [bounds(f"out/{name}")[0] for name in listing("out")] == [(8, 6), (8, 6)]
