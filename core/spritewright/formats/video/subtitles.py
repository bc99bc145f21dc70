"""Carries a video's subtitles over to its new pictures."""

from fractions import Fraction
from typing import Any

import av
from av.container import InputContainer, OutputContainer
from av.subtitles.stream import SubtitleStream
from av.subtitles.subtitle import AssSubtitle

_TEXT_CODECS = {"mp4": "mov_text", "mov": "mov_text", "webm": "webvtt", "matroska": "subrip"}
_MILLISECOND = Fraction(1, 1000)


class Subtitles:
    """Copies every track that it can; other text is put in the new container's own form."""

    def __init__(self, source: InputContainer, target: OutputContainer) -> None:
        kind = target.format.name
        self._target = target
        self._copies: dict[int, SubtitleStream] = {}
        self._rewritten: dict[int, SubtitleStream] = {}
        self.left_out = 0
        """Tracks of pictures, as on a DVD, that the new container cannot hold."""
        for track in source.streams.subtitles:
            codec = track.codec_context.codec
            name = codec.canonical_name
            if name == _TEXT_CODECS[kind] or (kind == "matroska" and name != "mov_text"):
                stream = self._copies[track.index] = target.add_stream_from_template(track)
            elif codec.text_sub:
                stream = self._rewritten[track.index] = _text_track(target, track)
            else:
                self.left_out += 1
                continue
            stream.metadata.update(track.metadata)
            stream.disposition = track.disposition

    def write(self, packet: "av.Packet[Any]", track: av.stream.Stream) -> None:
        if not packet.size:
            return
        if copy := self._copies.get(track.index):
            packet.stream = copy
            self._target.mux(packet)
        elif stream := self._rewritten.get(track.index):
            assert isinstance(track, SubtitleStream)
            cue = track.codec_context.decode2(packet)
            if cue is not None and any(isinstance(line, AssSubtitle) for line in cue):
                text = stream.codec_context.encode_subtitle(cue)
                text.stream, text.time_base = stream, packet.time_base
                text.pts, text.dts, text.duration = packet.pts, packet.pts, packet.duration
                self._target.mux(text)


def _text_track(target: OutputContainer, track: SubtitleStream) -> SubtitleStream:
    stream = target.add_stream(_TEXT_CODECS[target.format.name])
    assert isinstance(stream, SubtitleStream)
    stream.time_base = stream.codec_context.time_base = _MILLISECOND
    track.codec_context.open(strict=False)  # The decoder makes the styles that the encoder needs.
    stream.codec_context.subtitle_header = track.codec_context.subtitle_header
    return stream
