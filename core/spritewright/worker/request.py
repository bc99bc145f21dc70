"""What a request's function is given: its fields, its pictures, and a way to answer."""

import queue
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from spritewright.arrays import Rgba
from spritewright.formats.limits import check_size
from spritewright.worker.client import Message


class Cancelled(BaseException):
    """Not an Exception, so that no decoder takes it for a damaged file."""


class Request:
    """Every method raises `Cancelled` once the client has lost interest."""

    def __init__(
        self,
        fields: dict[str, Any],
        inbox: "queue.SimpleQueue[Message]",
        send: Callable[[Message], None],
    ) -> None:
        self.fields = fields
        self.options: dict[str, Any] = fields.get("options", {})
        self.count: int = fields.get("pictures", 0)
        self._inbox, self._send = inbox, send

    def picture(self, index: int = 0) -> Rgba:
        """Asks the client for one of its `count` pictures. The array is read-only."""
        self._post("need", {"index": index})
        message = self._inbox.get()
        if message.fields["type"] == "cancel":
            raise Cancelled
        picture = message.picture
        check_size(picture.width, picture.height)
        return np.frombuffer(picture.pixels, np.uint8).reshape(picture.height, picture.width, 4)

    def pictures(self) -> Iterator[Rgba]:
        return map(self.picture, range(self.count))

    def progress(self, share: float) -> None:
        self._post("progress", {"share": float(share)})

    def reply(self, pixels: Rgba | None = None, **fields: Any) -> None:
        """May be called any number of times. `fields` must be of JSON's types."""
        if pixels is None:
            self._post("reply", fields)
        else:
            size = {"width": pixels.shape[1], "height": pixels.shape[0]}
            self._post("reply", fields | size, pixels.tobytes())

    def _post(self, message_type: str, fields: dict[str, Any], pixels: bytes = b"") -> None:
        if not self._inbox.empty():  # Only a cancel comes unasked.
            raise Cancelled
        self._send(Message(fields | {"type": message_type, "id": self.fields["id"]}, pixels))


def greet(request: Request) -> None:
    """Shows that the worker runs."""
    request.reply()
