"""Lets a render's thread have work done on the main one, where Blender's data may be changed."""

import queue
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

import bpy

from .failures import Refusal

Result = TypeVar("Result")

_INTERVAL = 0.05
_WAIT, _MOST_WAITS = 5, 24
_IDLE_CPU = 0.05  # seconds in a wait

_pending: "queue.SimpleQueue[tuple[Callable[[], Any], Future[Any] | None]]" = queue.SimpleQueue()


def call(work: Callable[[], Result]) -> Result:
    """Waits for the result."""
    if threading.current_thread() is threading.main_thread():
        return work()
    future: Future[Result] = Future()
    _pending.put((work, future))
    for _ in range(_MOST_WAITS):
        used = time.process_time()
        # A main thread that neither answers nor works is waiting for the render, in order to quit.
        if wait([future], _WAIT).done or time.process_time() - used < _IDLE_CPU:
            break
    if future.cancel():
        raise Refusal("Blender's window did not hand over the frame.")
    return future.result()


def soon(work: Callable[[], object]) -> None:
    """Does not wait."""
    if threading.current_thread() is threading.main_thread():
        work()
    else:
        _pending.put((work, None))


def start() -> None:
    """Registering a timer is not safe from another thread either, so it runs all along."""
    if not bpy.app.background:
        bpy.app.timers.register(_run_pending, persistent=True)


def stop() -> None:
    if bpy.app.timers.is_registered(_run_pending):
        bpy.app.timers.unregister(_run_pending)
    drop_pending()


def drop_pending() -> None:
    while not _pending.empty():
        if (future := _pending.get()[1]) and future.set_running_or_notify_cancel():
            future.set_exception(Refusal("The extension was disabled during the render."))


def _run_pending() -> float:
    while not _pending.empty():
        work, future = _pending.get()
        if future and not future.set_running_or_notify_cancel():
            continue
        try:
            result = work()
        except Exception as error:  # Blender drops a timer that raises.
            if future:
                future.set_exception(error)
            else:
                traceback.print_exc()
        else:
            if future:
                future.set_result(result)
    return _INTERVAL
