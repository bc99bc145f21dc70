"""With telemetry on, ONNX Runtime puts a device id and its unsent events in the home folder."""

import os
import shutil
import subprocess
import sys

import pytest

WORKER = """
from spritewright.hosts.bundle import this_installation
from spritewright.worker.client import Picture, Worker
import os
del os.environ["ORT_DISABLE_TELEMETRY"]  # A host does not set it.
with Worker(this_installation("gimp")) as worker:
    list(worker.send("pixelize", {}, [lambda: Picture(8, 8, bytes(range(256)))]).replies())
"""
COMMAND = "-m", "spritewright"
PROGRAMS = {
    "command": (*COMMAND, "pixelize", "art", "-o", "out"),
    "doctor": (*COMMAND, "doctor"),
    "build": (*COMMAND, "build"),
    "python": ("-c", "import spritewright; spritewright.pixelize('art/slime.svg')"),
    "worker": ("-c", WORKER),
    "training": ("-c", "import spritewright_train.cli, onnxruntime"),
}


@pytest.fixture(scope="module")
def offline():
    """What goes before a command to cut it off from the network, should this test ever fail."""
    prefix = [shutil.which("unshare"), "--map-root-user", "--net"]
    if not prefix[0] or subprocess.run([*prefix, "true"]).returncode:
        return []
    return prefix


@pytest.mark.parametrize("program", PROGRAMS)
def test_an_empty_home_stays_empty(program, offline, repository, tmp_path):
    home, art = tmp_path / "home", tmp_path / "art"
    home.mkdir(), art.mkdir()
    shutil.copy(repository / "examples/slime.svg", art)
    (tmp_path / "spritewright.toml").write_text('[[rule]]\nsource = "art"\noutput = "sprites"\n')
    # Nothing else is passed on: a variable of a CI service could turn telemetry off by itself.
    environment = dict.fromkeys(["HOME", "USERPROFILE", "LOCALAPPDATA"], str(home))
    environment |= {"PATH": "", "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}
    command = [*offline, sys.executable, *PROGRAMS[program]]
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert list(home.rglob("*")) == []
