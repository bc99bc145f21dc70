"""Runs the examples in README.md, CONTRIBUTING.md and every page under docs/.

Each page runs from top to bottom in an empty folder that holds a copy of `examples/`. A fenced
block's opening line says what happens to it:

    ```python           is run; a page's blocks share their variables
    ```sh               its `spritewright`, `mkdir` and `cp` lines are run by the shell, and must
                        succeed; `install`, `uninstall`, `watch`, `worker` and the rest are not
    ```toml file=NAME   is saved as NAME (any language)
    ```sh no-run        is left alone (any language), as is every other block
"""

import os
import re
import shutil
import subprocess
import sysconfig
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^ *```(\w*)(.*?)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
RUNNABLE = re.compile(r"(spritewright (?!install|uninstall|watch|worker)|mkdir |cp )")
LINK = re.compile(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)")
CODE_PATH = re.compile(r"`([\w/]+(?:\.py|/))`")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def run_commands(text):
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    for line in text.replace("\\\n", " ").splitlines():
        command = line.removeprefix("$ ").removeprefix(".venv/bin/")
        if RUNNABLE.match(command):
            run = subprocess.run(
                command, shell=True, env=os.environ | {"PATH": path}, capture_output=True, text=True
            )
            assert run.returncode == 0, f"{command}\n{run.stdout}{run.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    variables = {"__name__": "__main__"}
    for language, notes, indented in BLOCK.findall(page.read_text("utf-8")):
        text = textwrap.dedent(indented)
        if saved := re.search(r"file=(\S+)", notes):
            Path(saved[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(saved[1]).write_text(text, "utf-8")
        elif "no-run" in notes:
            continue
        elif language == "python":
            exec(compile(text, name_of(page), "exec"), variables)
        elif language in ("sh", "bash", "console"):
            run_commands(text)


def prose_of(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_and_pictures_lead_somewhere(page):
    for link, anchor in LINK.findall(prose_of(page)):
        target = page.parent / link if link else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_of(target), f"{link}#{anchor}"


@pytest.mark.parametrize("page", ["docs/architecture.md", "CONTRIBUTING.md"])
def test_the_code_that_a_tour_names_exists(page):
    """A path starts at the checkout, or in one of the packages."""
    starts = [ROOT, *ROOT.glob("[!.]*/spritewright*"), *ROOT.glob("plugins/*/spritewright*")]
    paths = CODE_PATH.findall(prose_of(ROOT / page))
    assert paths
    assert [path for path in paths if not any((start / path).exists() for start in starts)] == []
