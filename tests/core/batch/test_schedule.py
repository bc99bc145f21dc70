from PIL import Image

from spritewright.batch.schedule import by_size


def test_only_a_header_shows_a_file_to_be_small(tmp_path):
    dot = Image.new("L", (2, 2))
    dot.save(tmp_path / "dot.png")
    dot.save(tmp_path / "walk.gif", save_all=True, append_images=[Image.new("L", (2, 2), 99)])
    Image.new("1", (2049, 2048)).save(tmp_path / "wall.png")
    (tmp_path / "page.svg").write_text("<svg/>")
    (tmp_path / "film.mp4").touch()
    tasks = ["wall.png", "dot.png", "walk.gif", "dot.png page.svg", "film.mp4", "gone.png"]
    small, doubtful, large = by_size(tasks, lambda task: [tmp_path / one for one in task.split()])
    assert small == ["dot.png"]
    assert doubtful == ["walk.gif", "dot.png page.svg", "gone.png"]
    assert large == ["wall.png", "film.mp4"]
