"""Follows one render. If it started in the window, all this runs on a thread of its own."""

import threading
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy

from .. import failures, main_thread
from ..connection import ask_worker, run_to_end
from ..settings import request_fields
from ..snapshot import save_render_result
from . import viewer
from .files import frame_files, frame_numbers, still_output
from .finishing import finishing


class Rendering:
    """A still or an animation. After a failure it only keeps the frames' sources."""

    def __init__(self, scene: Any) -> None:
        self.scene, self.has_failed = scene, False
        self._written: set[int] = set()
        self._kept: list[str] = []
        self._file_before: tuple[int, int] | None = None
        self._has_result = False
        self._still: Path | None = None

    def begin_frame(self) -> None:
        self._file_before = _stamp(frame_files(self.scene, self.scene.frame_current).original)

    def end_frame(self) -> None:
        self._has_result = True

    def write_frame(self) -> None:
        scene, number = self.scene, self.scene.frame_current
        files = frame_files(scene, number)
        if not scene.render.is_movie_format and _stamp(files.original) == self._file_before:
            self._still = still_output(scene)
            return
        self._written.add(number)
        if files.is_copied:
            main_thread.call(lambda: save_render_result(scene, files.source))
        self._pixelize(files.source, files.output, scene.spritewright.auto_finish)

    def complete(self) -> None:
        if not self._written and self._has_result:
            self._show_still()
        elif self.scene.spritewright.auto_finish and not self.has_failed and self._is_whole():
            self._finish()
        if self._kept:
            failures.warn(failures.kept_files_message(self._kept))

    def _show_still(self) -> None:
        with TemporaryDirectory() as folder:
            source, art = Path(folder, "render.tga"), Path(folder, "art.png")
            main_thread.call(lambda: save_render_result(self.scene, source))
            self._pixelize(source, self._still or art)
            if not self.has_failed and not self._kept:
                png = (self._still or art).read_bytes()
                main_thread.soon(lambda: viewer.show(png))

    def _is_whole(self) -> bool:
        """A farm's process renders only a share of the frames, and must leave the rest alone."""
        render = self.scene.render
        resumes = not (render.use_overwrite or render.use_placeholder or render.is_movie_format)
        return bool(self._written) and all(
            number in self._written
            or (resumes and frame_files(self.scene, number).original.exists())
            for number in frame_numbers(self.scene)
        )

    def _finish(self) -> None:
        if threading.current_thread() is threading.main_thread():
            self._kept = run_to_end(finishing(self.scene))["kept"]
        else:
            main_thread.soon(lambda: _press_finish(self.scene))

    def _pixelize(self, source: Path, output: Path, remember: bool = False) -> None:
        if not self.has_failed:
            fields = request_fields(self.scene) | {"source": str(source), "output": str(output)}
            self._kept += run_to_end(ask_worker("", "frame", remember=remember, **fields))["kept"]


def _press_finish(scene: Any) -> None:
    """As the button does, so that the window shows progress and heeds Esc."""
    blender: Any = bpy
    with bpy.context.temp_override(window=blender.context.window_manager.windows[0], scene=scene):
        blender.ops.spritewright.finish("INVOKE_DEFAULT")


def _stamp(path: Path) -> tuple[int, int] | None:
    """No handler is told whether it is an animation that is rendered; only its files show it."""
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.is_file() else None
