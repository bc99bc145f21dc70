"""What `fit` would do, found out without making data, downloading or writing anything."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from spritewright_train.data.basic import BasicDataset
from spritewright_train.data.smooth_art import illustrations
from spritewright_train.lessons.lesson import Lesson
from spritewright_train.runs import Run


def describe_fit(
    lesson: Lesson[Any], run: Run, origins: Mapping[str, Path], stop_at: int | None
) -> str:
    """Raises where `fit` would refuse to start. `origins` gives each network's `--from` run."""
    run.check(lesson)
    settings = asdict(lesson.settings)
    sections = {
        "Settings": [f"{name}={json.dumps(value)}" for name, value in settings.items()],
        "Networks": list(_networks(lesson, run, origins)),
        "Art": list(_art(lesson)) or ["only generated scenes"],
    }
    parts = ["\n  ".join([title, *lines]) for title, lines in sections.items()]
    return "\n".join([*parts, _steps(run, lesson.settings.steps, stop_at)])


def _networks(lesson: Lesson[Any], run: Run, origins: Mapping[str, Path]) -> Iterator[str]:
    counts: Counter[str] = Counter()
    for name, weight in lesson.named_parameters():
        counts[name.partition(".")[0]] += weight.numel()
    for name, count in counts.items():
        origin = run.folder if run.under_way else origins.get(name)
        yield f"{name}: {count:,} weights, {f'from {origin}' if origin else 'new'}"


def _art(lesson: Lesson[Any]) -> Iterator[str]:
    settings, needed = lesson.settings, lesson.needed_art()
    if settings.pixel_art or "pixel" in needed:
        yield f"pixel art: {len(BasicDataset(settings.pixel_art).art.files):,} files"
    if settings.smooth_art or "smooth" in needed:
        yield f"smooth art: {len(illustrations(settings).files):,} files"


def _steps(run: Run, steps: int, stop_at: int | None) -> str:
    taken, last = run.steps_taken, min(steps, stop_at or steps)
    if taken >= last:
        return f"Nothing to train: {run.folder} has taken {taken:,} of {steps:,} steps."
    device = "CUDA" if torch.cuda.is_available() else "the CPU"
    return f"Would train steps {taken + 1:,} to {last:,} of {steps:,} on {device}, in {run.folder}."
