"""The comparison itself, since one that noticed nothing would pass every golden."""

import numpy as np
import pytest
from PIL import Image


@pytest.fixture
def folders(tmp_path):
    """What was expected and what was made, each with the same grey picture."""
    for name in ("expected", "made"):
        (tmp_path / name).mkdir()
        Image.new("RGB", (20, 20), (90, 90, 90)).save(tmp_path / name / "a.png")
    return tmp_path / "expected", tmp_path / "made"


@pytest.mark.parametrize(
    ("count", "levels", "tolerated"), [(1, 1, True), (400, 2, True), (4, 99, True), (5, 3, False)]
)
def test_only_network_output_may_stray(differences, folders, tmp_path, count, levels, tolerated):
    pixels = np.full((400, 3), 90, np.uint8)
    pixels[:count, 1] += levels
    Image.fromarray(pixels.reshape(20, 20, 3)).save(folders[1] / "a.png")
    (line,) = differences(*folders, exact=True)
    assert line.startswith(f"a.png: {count} of 400 pixels differ, by up to {levels} levels")
    assert (tmp_path / "comparisons/a.png.png").exists()
    assert (differences(*folders, exact=False) == []) == tolerated


def test_other_files_sizes_and_text_are_differences(differences, folders):
    expected, made = folders
    Image.new("RGB", (20, 21)).save(made / "a.png")
    for path in (expected / "lost.hex", made / "new.hex", expected / "b.hex"):
        path.write_text("000000\n")
    (made / "b.hex").write_text("000000\nffffff\n")
    assert differences(expected, made, exact=False) == [
        "lost.hex: was not made",
        "a.png: its size is (20, 21), and was (20, 20)",
        "b.hex: line 2 is 'ffffff', and was ''",
        "new.hex: has no golden copy",
    ]
