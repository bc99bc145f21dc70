"""Decodes a video one frame at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import cast

import av
import numpy as np
from av.container import InputContainer

from spritewright.arrays import Rgba
from spritewright.errors import SpritewrightError
from spritewright.formats import limits
from spritewright.formats.animation import Animation, Frame
from spritewright.formats.failures import reading
from spritewright.formats.kinds import DEFAULT_FPS
from spritewright.formats.video.light import is_beyond_srgb, to_srgb

# A playlist under a video's name would have FFmpeg open other files and addresses.
_CONTAINERS_ONLY = {"format_whitelist": "mov,matroska,avi", "protocol_whitelist": "file"}
_ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}


@contextmanager
def open_video(path: Path) -> Iterator[InputContainer]:
    with av.open(str(path.absolute()), "r", options=_CONTAINERS_ONLY) as container:
        if not container.streams.video:
            raise SpritewrightError("this file holds no video")
        yield container


def read_video(path: Path) -> Animation:
    with reading(path), open_video(path) as container:
        stream = container.streams.video[0]
        limits.check_size(stream.codec_context.width, stream.codec_context.height)
        limits.check_count(stream.frames, limits.MAX_VIDEO_FRAMES, "frames")
        has_subtitles = bool(container.streams.subtitles)
        video = path if has_subtitles or container.streams.audio else None
        count = _count_frames(container)
        return Animation(lambda: _decode(path), count, video=video, has_subtitles=has_subtitles)


def _count_frames(container: InputContainer) -> int:
    """Reads the packets without decoding them, which also finds a file that was cut short."""
    stream = container.streams.video[0]
    count, end = 0, Fraction(0)
    for packet in container.demux():
        if packet.is_corrupt:
            raise EOFError("it ends in the middle of a frame")
        count += packet.stream is stream and packet.size > 0 and not packet.is_discard
        limits.check_count(count, limits.MAX_VIDEO_FRAMES, "frames")
        if packet.time_base and (start := packet.pts or packet.dts):
            end = max(end, (start + (packet.duration or 0)) * packet.time_base)
    promised = (container.duration or 0) / av.time_base
    if count == 0 or end < 0.9 * promised - 0.5:
        raise EOFError(f"it ends after {float(end):.1f} of {promised:.1f} seconds")
    return count


def _decode(path: Path) -> Iterator[Frame]:
    """A frame lasts until the next begins, so each is handed over one frame late."""
    with reading(path), open_video(path) as container:
        stream = container.streams.video[0]
        rate = stream.average_rate or stream.guessed_rate or DEFAULT_FPS
        usual = Fraction(rate.denominator, rate.numerator)
        tick = stream.time_base or usual
        stored = stream.codec_context
        size = round(stored.width * (stream.sample_aspect_ratio or 1)), stored.height
        limits.check_size(*size)
        stamp = "dts" if container.format.name == "avi" else "pts"  # AVI stores no other.
        frames = _raw_frames(container)
        current = next(frames, None)
        while current is not None:
            following = next(frames, None)
            start, end = getattr(current, stamp), getattr(following, stamp, None)
            ticks = current.duration if start is None or end is None else end - start
            yield Frame(_upright(current, size), ticks * tick if ticks > 0 else usual)
            current = following


def _raw_frames(container: InputContainer) -> Iterator[av.VideoFrame]:
    stream = container.streams.video[0]
    decoder = stream.codec_context
    has_alpha = any(key.lower() == "alpha_mode" for key in stream.metadata)
    if has_alpha and decoder.name in _ALPHA_DECODERS:  # FFmpeg's own decoders drop WebM's alpha.
        created = av.CodecContext.create(_ALPHA_DECODERS[decoder.name], "r")
        decoder = cast(av.VideoCodecContext, created)
    for packet in container.demux(stream):
        yield from decoder.decode(packet)


def _upright(frame: av.VideoFrame, size: tuple[int, int]) -> Rgba:
    is_deep = is_beyond_srgb(frame.color_trc, frame.color_primaries)
    layout = "rgba64le" if is_deep else "rgba"
    pixels = frame.to_ndarray(width=size[0], height=size[1], format=layout)
    if is_deep:
        pixels = to_srgb(np.asarray(pixels, np.uint16), frame.color_trc, frame.color_primaries)
    return np.ascontiguousarray(np.rot90(pixels, round(frame.rotation / 90)), np.uint8)
