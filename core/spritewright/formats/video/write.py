"""Encodes a video one frame at a time, as faithfully as its container allows."""

from contextlib import ExitStack
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer
from av.video.reformatter import ColorRange, Colorspace

from spritewright.arrays import Rgba
from spritewright.errors import SpritewrightError
from spritewright.formats.animation import Animation, Frame
from spritewright.formats.notices import warn
from spritewright.formats.video.read import open_video
from spritewright.formats.video.tracks import Tracks

_CONTAINERS = {".mp4": "mp4", ".m4v": "mp4", ".mov": "mov", ".mkv": "matroska", ".webm": "webm"}
_TICK = Fraction(1, 120_000)  # Whole for milliseconds and for 24, 25, 30, 60 and NTSC rates.
_BT709, _SRGB_CURVE = 1, 13

# Each container's encoder, its pixel format and its settings. Any frame may turn out to have
# transparency, so there is an alpha plane wherever the container allows one.
_CODECS: dict[str, tuple[str, str, dict[str, str]]] = {
    "matroska": ("ffv1", "bgra", {}),
    "mov": ("png", "rgba", {}),
    "webm": ("libvpx-vp9", "yuva420p", {"lossless": "1", "cpu-used": "5"}),
    "mp4": ("libx264", "yuv420p", {"crf": "10", "tune": "animation", "bf": "0"}),
}


def write_video(draft: Path, path: Path, animation: Animation) -> None:
    """Fills `draft` with the kind of video that `path` names."""
    frames = iter(animation)
    first = next(frames)
    kind = _CONTAINERS[path.suffix.lower()]
    options = {"fflags": "+bitexact"}
    if kind in ("mp4", "mov"):
        options["movflags"] = "+faststart"
    try:
        with ExitStack() as stack:
            target = av.open(str(draft), "w", format=kind, container_options=options)
            stack.enter_context(target)
            pictures = _Pictures(target, kind, first)
            tracks = None
            if animation.video:
                tracks = Tracks(stack.enter_context(open_video(animation.video)), target)
            for frame in chain([first], frames):
                pictures.write(frame)
                if tracks:
                    tracks.write_until(float(pictures.clock))
            pictures.finish()
            if tracks:
                tracks.finish()
    except av.FFmpegError as error:
        raise SpritewrightError(f"cannot be written: {error.strerror}") from error
    if pictures.lost_alpha:
        warn(path, "an MP4 holds no transparency, so that is black; write .webm or .mov to keep it")
    if tracks and tracks.subtitles.left_out:
        warn(path, "subtitles that are pictures are left out; write .mkv to keep them")


class _Pictures:
    """The video stream, with each frame's own duration."""

    def __init__(self, target: OutputContainer, kind: str, first: Frame) -> None:
        codec, layout, settings = _CODECS[kind]
        stream = target.add_stream(codec, (1 / first.seconds).limit_denominator(1001), settings)
        assert isinstance(stream, av.VideoStream)
        height, width = first.pixels.shape[:2]
        # 4:2:0 needs even sides: H.264 refuses others, and the scaler would shift their hues.
        self._below: int = height % 2 if "420" in layout else 0
        self._beside: int = width % 2 if "420" in layout else 0
        context = stream.codec_context
        context.width, context.height = width + self._beside, height + self._below
        context.pix_fmt = layout
        stream.time_base = context.time_base = _TICK
        if layout.startswith("yuv"):  # Players guess the matrix from the size unless told.
            context.colorspace = context.color_primaries = _BT709
            context.color_trc, context.color_range = _SRGB_CURVE, ColorRange.MPEG
        self._target, self._stream, self._layout = target, stream, layout
        self._durations: dict[int | None, int] = {}
        self.clock, self.lost_alpha = Fraction(0), False

    def write(self, frame: Frame) -> None:
        picture = self._convert(frame.pixels)
        picture.time_base, picture.pts = _TICK, round(self.clock / _TICK)
        self.clock += max(frame.seconds, _TICK)
        self._durations[picture.pts] = round(self.clock / _TICK) - picture.pts
        self._encode(picture)

    def finish(self) -> None:
        self._encode(None)

    def _convert(self, pixels: Rgba) -> av.VideoFrame:
        if self._below or self._beside:
            pixels = np.pad(pixels, ((0, self._below), (0, self._beside), (0, 0)), "edge")
        if "a" not in self._layout and pixels[..., 3].min() < 255:
            self.lost_alpha = True
            pixels = (pixels * (pixels[..., 3:] / np.float32(255))).round().astype(np.uint8)
        picture = av.VideoFrame.from_ndarray(pixels, "rgba")
        if not self._layout.startswith("yuv"):
            return picture.reformat(format=self._layout)
        return picture.reformat(
            format=self._layout,
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            interpolation="POINT",
        )

    def _encode(self, picture: av.VideoFrame | None) -> None:
        for packet in self._stream.encode(picture):
            packet.duration = self._durations.pop(packet.pts, 0)
            self._target.mux(packet)
