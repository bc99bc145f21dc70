"""Compares what a command wrote with the files kept in `expected/`."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

EXPECTED = Path(__file__).with_name("expected")
PICTURES = {".png", ".gif", ".webp"}
HINT = "If the change is meant, run `pytest tests/golden --update-goldens` and look at the result."

# Processors round a network's sums differently. That moves a level here and there, and now and then
# tips a cell to another palette colour.
NETWORK_LEVELS, NETWORK_SHARE = 2, 0.01


def files_in(folder):
    """All but the hidden files, which hold hashes and no picture."""
    return sorted(path.relative_to(folder) for path in folder.rglob("[!.]*") if path.is_file())


def read(path):
    """The frames from top to bottom as one RGBA array, and what else a viewer would notice."""
    with Image.open(path) as image:
        facts = {"size": image.size, "mode": image.mode, "loop": image.info.get("loop")}
        palette, frames, facts["milliseconds"] = image.getpalette(), [], []
        for frame in ImageSequence.Iterator(image):
            frames.append(np.array(frame.convert("RGBA")))
            facts["milliseconds"].append(frame.info.get("duration"))
    pixels = np.concatenate(frames)
    pixels[pixels[..., 3] == 0] = 0
    return pixels, palette, facts


def save_comparison(expected, made, changed, path):
    marks = np.where(changed[..., None], np.uint8([255, 0, 0, 255]), np.uint8([255] * 4))
    panels, zoom = np.hstack([expected, made, marks]), max(1, 400 // changed.shape[1])
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(panels.repeat(zoom, 0).repeat(zoom, 1)).save(path, "PNG")


def picture_difference(expected_path, made_path, exact, comparison):
    """How two pictures differ, in words, or None."""
    expected, expected_palette, expected_facts = read(expected_path)
    made, palette, facts = read(made_path)
    for name, value in facts.items():
        if value != expected_facts[name]:
            return f"its {name} is {value}, and was {expected_facts[name]}"
    levels, share = (0, 0) if exact else (NETWORK_LEVELS, NETWORK_SHARE)
    gaps = np.abs(made.astype(int) - expected).max(axis=2)
    changed = gaps > levels
    if changed.mean() > share:
        save_comparison(expected, made, changed, comparison)
        return (
            f"{changed.sum()} of {changed.size} pixels differ, by up to {gaps.max()} levels;"
            f" {comparison} shows what was expected, what was made, and where they differ"
        )
    if exact and palette != expected_palette:
        return "its pixels are the same, but its colour table is not"
    return None


def text_difference(expected_path, made_path):
    expected, made = (path.read_text("utf-8").split("\n") for path in (expected_path, made_path))
    for number, (old, new) in enumerate(zip([*expected, None], [*made, None], strict=False), 1):
        if old != new:
            return f"line {number} is {new!r}, and was {old!r}"
    return None


@pytest.fixture
def differences(tmp_path):
    """Gives a line for each way in which one folder's files differ from another's."""

    def differences(expected, made, exact):
        wanted, found = files_in(expected), files_in(made)
        lines = [f"{name}: was not made" for name in wanted if name not in found]
        for name in found:
            if name not in wanted:
                words = "has no golden copy"
            elif name.suffix in PICTURES:
                comparison = tmp_path / "comparisons" / f"{name}.png"
                words = picture_difference(expected / name, made / name, exact, comparison)
            else:
                words = text_difference(expected / name, made / name)
            if words:
                lines.append(f"{name}: {words}")
        return lines

    return differences


@pytest.fixture
def check_golden(request, differences):
    """Fails unless the folder `made` matches `expected/<name>`, or updates that if asked to."""

    def check(name, made, network):
        assert files_in(made), "the command wrote nothing"
        expected, update = EXPECTED / name, request.config.getoption("--update-goldens")
        exact = update or not network or request.config.getoption("--exact-goldens")
        lines = differences(expected, made, exact)
        if lines and update:
            shutil.rmtree(expected, ignore_errors=True)
            shutil.copytree(made, expected, ignore=shutil.ignore_patterns(".*"))
        elif lines:
            pytest.fail("\n".join([*lines, HINT]), pytrace=False)

    return check
