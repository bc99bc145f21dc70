import json
import shutil

import pytest
from tests.test_docs import follow


@pytest.mark.godot
def test_the_tutorials_scene_plays_in_real_godot(game, godot, repository, tmp_path):
    follow(repository / "docs/tutorial.md", tmp_path)
    shutil.copytree(tmp_path / "meadow", game.root, dirs_exist_ok=True)
    godot("--import")
    found = json.loads(godot("--fixed-fps", "30", "-s", "scene.gd").partition("FOUND ")[2])
    assert found == {
        "has_walked": True,
        "feet": {"duck": [80], "idle": [80], "walk": [80] * 4},
        "icons": ["(16.0, 16.0)"] * 3,
        "tiles": 27,
    }
    game.build("--check")
