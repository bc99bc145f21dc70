"""Carries a video's sound over to its new pictures."""

from typing import Any

import av
from av.container import InputContainer, OutputContainer

_SAMPLE_RATE = 48000
_LAYOUTS = {1: "mono", 6: "5.1", 8: "7.1"}

# FFmpeg lists more for each container than it will write, or than players expect.
_COPIED = {
    "mp4": {"aac", "mp3"},
    "mov": {"aac", "mp3", "ac3", "alac", "pcm_s16le", "pcm_s16be", "pcm_s24le", "pcm_s24be"},
    "webm": {"opus", "vorbis"},
}


class Soundtrack:
    """Copies every track; one that the new container cannot hold is encoded again."""

    def __init__(self, source: InputContainer, target: OutputContainer) -> None:
        kind = target.format.name
        self._target = target
        self._copies: dict[int, av.AudioStream] = {}
        self._encoders: dict[int, av.AudioStream] = {}
        for track in source.streams.audio:
            if track.codec_context.codec.canonical_name in _COPIED.get(
                kind, target.supported_codecs
            ):
                stream = self._copies[track.index] = target.add_stream_from_template(track)
            else:
                encoder = target.add_stream("libopus" if kind == "webm" else "aac", _SAMPLE_RATE)
                assert isinstance(encoder, av.AudioStream)
                encoder.codec_context.layout = _LAYOUTS.get(track.codec_context.channels, "stereo")
                stream = self._encoders[track.index] = encoder
            stream.metadata.update(track.metadata)

    def finish(self) -> None:
        for encoder in self._encoders.values():
            self._target.mux(encoder.encode(None))

    def write(self, packet: "av.Packet[Any]", track: av.stream.Stream) -> None:
        if encoder := self._encoders.get(track.index):
            for samples in packet.decode():
                self._target.mux(encoder.encode(samples))
        elif packet.size:
            packet.stream = self._copies[track.index]
            self._target.mux(packet)
