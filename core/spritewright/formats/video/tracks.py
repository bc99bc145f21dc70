"""Writes a video's other tracks in step with its new pictures."""

from fractions import Fraction
from typing import Any

import av
from av.container import InputContainer, OutputContainer

from spritewright.formats.video.sound import Soundtrack
from spritewright.formats.video.subtitles import Subtitles


class Tracks:
    """The sound and the subtitles of `source`."""

    def __init__(self, source: InputContainer, target: OutputContainer) -> None:
        picture = source.streams.video[0]
        self._start = (picture.start_time or 0) * (picture.time_base or Fraction(0))
        self._sound, self.subtitles = Soundtrack(source, target), Subtitles(source, target)
        self._packets = source.demux(*source.streams.audio, *source.streams.subtitles)

    def write_until(self, seconds: float) -> None:
        """Tracks are written in step with the pictures, or the muxer would hoard one of them."""
        for packet in self._packets:
            time, track = self._rebase(packet), packet.stream
            assert track is not None
            (self._sound if track.type == "audio" else self.subtitles).write(packet, track)
            if time >= seconds:
                return

    def finish(self) -> None:
        self.write_until(float("inf"))
        self._sound.finish()

    def _rebase(self, packet: "av.Packet[Any]") -> Fraction:
        """The new pictures begin at 0, wherever the old ones did."""
        if packet.pts is None or packet.time_base is None:
            return Fraction(0)
        packet.pts = packet.dts = packet.pts - round(self._start / packet.time_base)
        return packet.pts * packet.time_base
