"""What Blender calls during a render, and before it loads another file."""

import traceback
from collections.abc import Callable
from typing import Any

from bpy.app.handlers import persistent

from . import failures, main_thread, stepped
from .connection import worker
from .shot import viewer
from .shot.rendering import Rendering

_renders: dict[int, Rendering] = {}
"""By their scenes' addresses."""


def reset(*_: object) -> None:
    """Lets go of everything that belongs to the open file."""
    stepped.cancel_running()
    main_thread.drop_pending()
    _renders.clear()
    failures.notice.clear()
    worker.close()


def _begin(scene: Any, *_: object) -> None:
    _end(scene)
    main_thread.soon(viewer.zoom_back)
    if scene.spritewright.enabled:
        failures.notice.clear()
        _renders[scene.as_pointer()] = Rendering(scene)


def _end(scene: Any, *_: object) -> None:
    _renders.pop(scene.as_pointer(), None)


def _handler_for(step: Callable[[Rendering], None]) -> Callable[..., None]:
    def handler(scene: Any, *_: object) -> None:
        if rendering := _renders.get(scene.as_pointer()):
            try:
                step(rendering)
            except Exception as error:  # Blender would print it, and exit with 0.
                _report(rendering, error)

    return handler


def _report(rendering: Rendering, error: Exception) -> None:
    if not isinstance(error, failures.EXPECTED):
        traceback.print_exc()
    if not rendering.has_failed:
        rendering.has_failed = True
        main_thread.soon(lambda: failures.fail(str(error)))


def _complete(scene: Any, *_: object) -> None:
    _handler_for(Rendering.complete)(scene)
    _end(scene)


_BY_EVENT: dict[str, Callable[..., None]] = {
    "render_init": _begin,
    "render_pre": _handler_for(Rendering.begin_frame),
    "render_post": _handler_for(Rendering.end_frame),
    "render_write": _handler_for(Rendering.write_frame),
    "render_complete": _complete,
    "render_cancel": _end,
    "load_pre": reset,
}
HANDLERS = {event: persistent(handler) for event, handler in _BY_EVENT.items()}
