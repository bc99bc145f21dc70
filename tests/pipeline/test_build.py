import os
import shutil
import subprocess
import sys

import pytest

from spritewright.models.manifest import SHIPPED


def test_only_what_changed_is_built(game):
    game.write("colors.hex", "000000\nffffff\n")
    override = '[[rule.override]]\nmatch = "b.png"\npalette = "colors.hex"\n'
    game.rules(override)
    game.draw("art/a.png", 0)
    game.draw("art/b.png", 1)
    assert game.build() == {"built": ["out/a.png", "out/b.png"]}
    os.utime(game / "art/a.png", (0, 0))
    game.rules('device = "cpu"\n' + override)
    assert game.build() == {"fresh": ["out/a.png", "out/b.png"]}
    game.draw("art/a.png", 2)
    os.utime(game / "art/a.png", (0, 0))
    assert game.build()["built"] == ["out/a.png"]
    game.write("colors.hex", "000000\nff0000\n")
    assert game.build()["built"] == ["out/b.png"]
    (game / "out/a.png").unlink()
    assert game.build()["built"] == ["out/a.png"]
    game.rules("scale = 2\n" + override)
    assert game.build() == {"built": ["out/a.png", "out/b.png"]}


def test_another_model_makes_outputs_stale(game):
    shutil.copytree(SHIPPED / "pixelize", game / "model")
    game.rules('[[rule.override]]\nmatch = "*"\ncell = 2\nmodel = "model"')
    game.draw("art/a.png")
    game.build()
    game.clone().build("--check")
    manifest = game / "model/manifest.json"
    manifest.write_text(manifest.read_text().replace('"sha256": "', '"sha256": "0'))
    assert game.build("--check", status=1) == {"built": ["out/a.png"]}


def test_a_check_of_a_fresh_clone_writes_nothing_and_loads_no_network(game, repository):
    game.rules('sequence = true\nengine = "godot"\n[[rule.override]]\nmatch = "*.svg"\ncell = 16')
    game.draw("art/walk1.png")
    shutil.copy(repository / "examples/slime.svg", game / "art")
    game.build()
    clone = game.clone()
    for name in ["art/slime.svg", "out/walk.json", "spritewright.lock"]:  # As git does on Windows.
        clone.write(name, (clone / name).read_bytes().replace(b"\n", b"\r\n"))
    before = clone.tree(".")
    command = [sys.executable, "-Ximporttime", "-m", "spritewright", "build", "--check"]
    run = subprocess.run(command, cwd=clone.root, capture_output=True, text=True, check=True)
    assert "onnxruntime" not in run.stderr
    assert clone.tree(".") == before
    (clone / "art/slime.svg").rename(clone / "art/blob.svg")
    before = clone.tree(".")
    expected = {"built": ["out/blob.png"], "removed": ["out/slime.png"], "fresh": ["out/walk.png"]}
    assert clone.build("--check", status=1) == clone.build("--dry-run") == expected
    assert "Would remove out/slime.png" in clone.run("build", "--dry-run").stdout
    assert clone.tree(".") == before
    assert clone.build() == expected


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_the_lock_file_merges_and_even_a_conflict_is_read(game):
    def git(*words):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        return subprocess.run(["git", *identity, *words], cwd=game.root, capture_output=True)

    def commit(**seeds):
        for name, seed in seeds.items():
            game.draw(f"art/{name}.png", seed)
        game.build()
        git("add", ".")
        assert git("commit", "-m", "art").returncode == 0

    git("init", "-b", "main")
    commit(a=0, b=1)
    for ours, theirs, conflicts in [({"a": 2}, {"b": 3}, 0), ({"c": 4}, {"d": 5}, 1)]:
        git("switch", "-C", "side")
        commit(**theirs)
        git("switch", "main")
        commit(**ours)
        assert git("merge", "side").returncode == conflicts
        game.build("--check")
    assert list(game.build()) == ["fresh"]
    assert game.tree(".")["spritewright.lock"] == game.clean_build().tree(".")["spritewright.lock"]
    assert b".spritewright" not in git("ls-files").stdout


def test_a_newer_lock_file_is_left_alone(game):
    game.write("spritewright.lock", '{"format_version": 2}\n')
    assert "upgrade" in game.run("build", status=1).stderr


def test_one_broken_file_stops_nothing_and_keeps_its_last_output(game):
    game.draw("art/a.png")
    game.build()
    game.write("art/a.png", b"\x89PNG")
    game.draw("art/b.png", 1)
    game.write("art/b.xcf", b"gimp xcf")
    game.write("art/c.xcf", b"gimp xcf")
    result = game.build(status=1)
    assert (result["failed"], result["note"]) == (["out/a.png"], ["art/c.xcf"])
    assert "\nart/a.png: " in result["said"]
    assert game.shows("out/a.png", 0)
    assert game.shows("out/b.png", 1)


def test_what_a_source_loses_is_a_note(game):
    parts = '<rect width="4" height="4"/><image href="photo.png" width="8" height="8"/>'
    game.write("art/a.svg", f'<svg width="8" height="8">{parts}</svg>')
    result = game.build()
    assert result["note"] == result["built"] == ["out/a.png"]
    assert result["said"].startswith("art/a.svg: its link to 'photo.png'")
