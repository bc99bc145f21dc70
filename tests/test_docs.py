"""Runs the examples in README.md, CONTRIBUTING.md and every page under docs/.

Each page runs from top to bottom in an empty folder that holds copies of `examples/` and
`train/weights/`. A fenced block's opening line says what happens to it:

    ```python           is run; a page's blocks share their variables
    ```sh               its `spritewright`, `spritewright-train`, `mkdir` and `cp` commands are run
                        by the shell, and must succeed; `install`, `uninstall`, `watch`, `worker`
                        and other programs are not
    ```toml file=NAME   is saved as NAME (any language)
    ```sh no-run        is left alone (any language), as is every other block

A page with nothing to run has no case. Our commands that are not run must still name real
subcommands and flags. The hosts' own tests run the scripts in their pages.
"""

import os
import re
import shlex
import shutil
import subprocess
import sysconfig
import textwrap
from contextlib import chdir
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import click
import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^ *```(\w*)(.*?)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
RUNNABLE = re.compile(r"(spritewright(-train)? (?!install|uninstall|watch|worker)|mkdir |cp )")
PROGRAMS = {
    "spritewright": ("spritewright.cli", "main"),
    "spritewright-train": ("spritewright_train.commands", "commands"),
}
LINK = re.compile(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)")
CODE_PATH = re.compile(r"`([\w/]+(?:\.py|/))`")


class Block(NamedTuple):
    language: str
    notes: str
    text: str


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks_of(page):
    found = BLOCK.findall(page.read_text("utf-8"))
    return [Block(language, notes, textwrap.dedent(text)) for language, notes, text in found]


def commands_in(block):
    """Each command of a shell block, without its prompt or the path to its program."""
    if block.language not in ("sh", "bash", "console"):
        return []
    commands = re.split(r"\n| && ", block.text.replace("\\\n", " "))
    return [each.strip().removeprefix("$ ").removeprefix(".venv/bin/") for each in commands]


def runs(block):
    is_runnable = block.language == "python" or any(map(RUNNABLE.match, commands_in(block)))
    return is_runnable and "no-run" not in block.notes


def commands_left_out(page):
    """Those of our own programs that `test_the_examples_run` does not run."""
    return [
        command
        for block in blocks_of(page)
        for command in commands_in(block)
        if command.partition(" ")[0] in PROGRAMS and not (runs(block) and RUNNABLE.match(command))
    ]


def run_command(command):
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    run = subprocess.run(
        command, shell=True, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert run.returncode == 0, f"{command}\n{run.stdout}{run.stderr}"


@pytest.mark.parametrize("page", [p for p in PAGES if any(map(runs, blocks_of(p)))], ids=name_of)
def test_the_examples_run(page, tmp_path):
    follow(page, tmp_path)


def follow(page, folder):
    for name in ("examples", "train/weights"):
        shutil.copytree(ROOT / name, folder / name)
    with chdir(folder):
        run_blocks(page)


def run_blocks(page):
    variables = {"__name__": "__main__"}
    for block in blocks_of(page):
        if saved := re.search(r"file=(\S+)", block.notes):
            Path(saved[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(saved[1]).write_text(block.text, "utf-8")
        elif runs(block) and block.language == "python":
            exec(compile(block.text, name_of(page), "exec"), variables)
        elif runs(block):
            for command in filter(RUNNABLE.match, commands_in(block)):
                run_command(command)


@pytest.mark.parametrize("page", list(filter(commands_left_out, PAGES)), ids=name_of)
def test_commands_that_cannot_run_here_name_real_subcommands_and_flags(page):
    for line in commands_left_out(page):
        program, *words = shlex.split(line, comments=True)
        module, name = PROGRAMS[program]
        command = getattr(import_module(module), name)
        while isinstance(command, click.Group):
            command = command.get_command(click.Context(command), words.pop(0))
            assert command, line
        flags = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
        assert {word.partition("=")[0] for word in words if word[0] == "-"} <= flags, line


def prose_of(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [p for p in PAGES if LINK.search(prose_of(p))], ids=name_of)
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
