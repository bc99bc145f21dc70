"""Keeps the preview in step with the controls. It only ever polls the worker, and never waits."""

from collections.abc import Callable, Generator
from typing import Any

from gi.repository import GLib

from .client import Message, Worker, WorkerError, WorkerLost
from .plan import Refusal, Task
from .preview_image import PreviewImage
from .toolkit import Gtk
from .viewport import Viewport

_TICK = 3  # milliseconds


class Preview:
    """Shows the result for the drawable `shown`. `on_verdict` hears whether OK can work."""

    def __init__(
        self,
        worker: Worker,
        plan: Callable[[], list[Task]],
        shown: Any,
        on_verdict: Callable[[bool], object],
    ) -> None:
        self._worker, self._plan, self._shown, self._on_verdict = worker, plan, shown, on_verdict
        self._timer, self._viewport = 0, Viewport()
        self._status = Gtk.Label(xalign=0, yalign=0.5, wrap=True, max_width_chars=1, hexpand=True)
        self.widget = Gtk.Grid(row_spacing=4)
        self.widget.attach(self._viewport.widget, 0, 0, 2, 1)
        self.widget.attach(self._status, 0, 1, 1, 1)
        self.widget.attach(self._viewport.buttons, 1, 1, 1, 1)
        self._steps = self._work()

    @property
    def is_busy(self) -> bool:
        return bool(self._timer)

    def refresh(self, *_: object) -> None:
        self.stop()
        self._on_verdict(True)
        self._steps = self._work()
        self._timer = GLib.timeout_add(_TICK, self._tick)

    def stop(self) -> None:
        self._steps.close()
        if self._timer:
            GLib.source_remove(self._timer)
            self._timer = 0

    def _tick(self) -> bool:
        try:
            if next(self._steps, False):
                return GLib.SOURCE_CONTINUE
        except (WorkerError, Refusal) as error:
            self._status.set_markup(f"<b>{GLib.markup_escape_text(str(error))}</b>")
            self._on_verdict(isinstance(error, WorkerLost))  # OK would start another worker.
        self._timer = 0
        return GLib.SOURCE_REMOVE

    def _work(self) -> Generator[bool, None, None]:
        """Yields whenever it would have to wait."""
        tasks = self._plan()
        task = next((task for task in tasks if self._shown in task.drawables), tasks[-1])
        shown = self._shown if self._shown in task.drawables else task.drawables[-1]
        job = task.send(self._worker, remember=True)
        try:
            for drawable in task.drawables:
                while (reply := job.poll()) is None:
                    self._status.set_text(f"Drawing\N{HORIZONTAL ELLIPSIS} {job.progress:.0%}")
                    yield True
                if drawable == shown:
                    image = PreviewImage(task.result(shown, reply), task.settings)
                    yield from (True for _ in image.fill())
                    self._viewport.show(image)
                    self._status.set_text(_summary(image, reply, task))
                    return
        finally:
            job.cancel()


def _summary(image: PreviewImage, reply: Message, task: Task) -> str:
    parts = [f"{image.area.width} \N{MULTIPLICATION SIGN} {image.area.height} pixels"]
    if palette := reply.fields.get("palette"):
        parts.append(f"a palette of {len(palette)}")
    if (count := len(task.drawables)) > 1:
        parts.append(f"{count} {'frames' if task.settings.is_animation else 'poses'}")
    if image.turns_rgb:
        parts.append("and the image becomes RGB")
    return ", ".join(parts)
