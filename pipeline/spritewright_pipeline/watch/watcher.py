"""Builds at the start, after each event, and whenever a poll finds what no event announced."""

import math
import threading
import time
from collections.abc import Callable
from pathlib import Path

from spritewright.batch.workers import Workers
from spritewright.errors import SpritewrightError
from spritewright_pipeline.build.builder import Build, open_files
from spritewright_pipeline.outcome import Outcome, State, remark
from spritewright_pipeline.rules.load import load_project
from spritewright_pipeline.rules.project import RULES_FILE, Project
from spritewright_pipeline.watch.events import FileEvents

_GRACE_SECONDS = 1.0
"""How long a file may be gone before it counts as deleted. Git deletes, then creates."""

_RETRY_SECONDS = 10.0

# The rest between polls, as a multiple of the CPU time that one takes: 0.3% of a core where
# events arrive, and 5% where they do not.
_REST_WITH_EVENTS, _REST_WITHOUT = 300, 20
_SHORTEST_REST = 0.5


class Watcher:
    """`tell` hears the outcomes of each build, without the complaints of the one before."""

    def __init__(self, root: Path, tell: Callable[[list[Outcome]], object], poll: bool) -> None:
        self._files, self._tell, self._events = open_files(root), tell, FileEvents()
        self._project, self._workers = load_project(self._files), Workers()
        self._uses_events, self._events_suffice = not poll, not poll
        self._due: float | None = None
        self._delay_until: float | None = None
        self._complaints: set[str] = set()
        self._refusals: dict[str, tuple[object, Outcome]] = {}
        self._poll_seconds = 0.0

    def run(self, on_ready: Callable[[], object], stop: threading.Event | None = None) -> None:
        """Until `stop` is set. A build that is under way finishes first."""
        stop = stop or threading.Event()
        try:
            self._build(delays_removal=False)
            self._warm_up()
            on_ready()
            while self._wait(stop):
                until = self._delay_until
                self._build(delays_removal=until is None or time.monotonic() < until)
        finally:
            self._events.stop()
            self._workers.close()

    def _warm_up(self) -> None:
        """So that the first save is as quick as any other."""
        from spritewright_pipeline.build.render import load_models

        load_models(self._project.rules[0].recipe(()))

    def _wait(self, stop: threading.Event) -> bool:
        """Until a build is due. False if it was stopped instead."""
        polled = time.monotonic()
        while not stop.is_set():
            rest = _REST_WITH_EVENTS if self._events_suffice else _REST_WITHOUT
            poll_at = polled + max(_SHORTEST_REST, rest * self._poll_seconds)
            due, now = math.inf if self._due is None else self._due, time.monotonic()
            if self._events.wait(max(0, min(poll_at - now, due - now, _SHORTEST_REST))):
                break
            if (now := time.monotonic()) >= due or (now >= poll_at and self._poll()):
                break
            polled = time.monotonic() if now >= poll_at else polled
        return not stop.is_set()

    def _poll(self) -> bool:
        began = time.process_time()
        changes = self._files.changes()
        self._poll_seconds = time.process_time() - began
        in_sources = any(map(self._project.is_among_sources, changes))
        if self._events_suffice and in_sources and not self._events.wait(_SHORTEST_REST):
            self._events_suffice = self._events.has_any
        return bool(changes)

    def _build(self, delays_removal: bool) -> None:
        began = time.process_time()
        self._files.begin()
        self._events.has_any = False
        outcomes, awaits_palette = self._reload(delays_removal)
        outcomes += self._listen()
        build = Build(
            self._project,
            self._files,
            self._workers,
            delays_removal=delays_removal,
            refusals=self._refusals,
        )
        try:
            outcomes += build.run()
        except SpritewrightError as error:
            outcomes.append(Outcome(State.FAILED, RULES_FILE, (), str(error)))
        self._project, now = build.project, time.monotonic()
        if build.has_delayed or awaits_palette:
            self._due = self._delay_until = self._delay_until or now + _GRACE_SECONDS
        else:
            # No event tells that a full disk has room again.
            is_blocked = any("cannot be written" in outcome.message for outcome in outcomes)
            retry = now + max(_RETRY_SECONDS, _REST_WITHOUT * (time.process_time() - began))
            self._due, self._delay_until = retry if is_blocked else None, None
        self._tell([outcome for outcome in outcomes if outcome.message not in self._complaints])
        self._complaints = {outcome.message for outcome in outcomes if outcome.message}

    def _reload(self, delays_removal: bool) -> tuple[list[Outcome], bool]:
        """With whether the project's palette has only just gone, and may be back in a moment."""
        try:
            project = load_project(self._files)
        except SpritewrightError as error:
            message = f"{error} (The last good rules stay in force.)"
            return [Outcome(State.FAILED, RULES_FILE, (), message)], False
        if delays_removal and project.awaits_palette and not self._project.awaits_palette:
            return [], True
        self._project = project
        return [], False

    def _listen(self) -> list[Outcome]:
        try:
            if self._uses_events:
                self._events.listen(_folders(self._project))
        except OSError as error:
            self._uses_events = self._events_suffice = False
            self._events.stop()
            return [remark(State.NOTE, ".", f"no events ({error.strerror}), so polling instead")]
        return []


def _folders(project: Project) -> dict[Path, bool]:
    """A source's parent tells when the source is made again."""
    sources = [project.root / rule.real_source for rule in project.rules]
    above = (next(filter(Path.is_dir, path.parents)) for path in (*sources, *project.references))
    return dict.fromkeys(above, False) | dict.fromkeys(filter(Path.is_dir, sources), True)
