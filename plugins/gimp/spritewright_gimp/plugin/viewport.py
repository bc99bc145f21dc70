"""The preview's window on its image: it zooms, and is dragged."""

import math
from typing import Any

from .area import Area
from .preview_image import PreviewImage
from .toolkit import Gdk, GimpUi, Gtk

_SIDE = 512
_BACKDROP = 96, 96, 96


class Viewport:
    def __init__(self) -> None:
        self._image: PreviewImage | None = None
        self._steps = 0  # doublings of the zoom at which the whole image fits
        self._centre = 0.5, 0.5  # as shares of the image, whose size changes with the options
        self._pointer = 0.0, 0.0
        self._surface = GimpUi.PreviewArea.new()
        self._surface.set_size_request(_SIDE, _SIDE)
        self._surface.connect_after("size-allocate", self._redraw)
        self.widget = Gtk.EventBox(child=self._surface, expand=True)
        self.widget.add_events(Gdk.EventMask.SCROLL_MASK)
        self.widget.connect("button-press-event", self._grab)
        self.widget.connect("motion-notify-event", self._drag)
        self.widget.connect("scroll-event", self._scroll)
        self._percent = Gtk.Label(width_chars=6)
        self.buttons = Gtk.Box(valign=Gtk.Align.START)
        for part in (self._button("zoom-out", -1), self._percent, self._button("zoom-in", 1)):
            self.buttons.add(part)

    def show(self, image: PreviewImage) -> None:
        self._image = image
        self._redraw()

    def _button(self, icon: str, step: int) -> Any:
        button = Gtk.Button.new_from_icon_name(icon, Gtk.IconSize.BUTTON)
        button.set_relief(Gtk.ReliefStyle.NONE)
        button.connect("clicked", lambda _: self._zoom_by(step))
        return button

    def _zoom_by(self, step: int) -> None:
        self._steps = max(0, min(self._steps + step, 8))
        self._redraw()

    def _scroll(self, _: object, event: Any) -> None:
        self._zoom_by(
            {Gdk.ScrollDirection.UP: 1, Gdk.ScrollDirection.DOWN: -1}.get(event.direction, 0)
        )

    def _grab(self, _: object, event: Any) -> None:
        self._pointer = event.x, event.y

    def _drag(self, _: object, event: Any) -> None:
        if self._image is not None:
            whole = self._zoomed(self._image.area)[1]
            (x, y), (across, down) = self._pointer, self._centre
            self._centre = across + (x - event.x) / whole.width, down + (y - event.y) / whole.height
            self._pointer = event.x, event.y
            self._redraw()

    def _zoomed(self, area: Area) -> tuple[float, Area]:
        """Powers of two keep every cell the same size on the screen."""
        room = self._surface.get_allocation()
        fit = min(room.width / area.width, room.height / area.height)
        zoom = min(128, 2.0 ** (math.floor(math.log2(fit)) + self._steps))
        size = (max(1, round(side * zoom)) for side in (area.width, area.height))
        return zoom, Area(round(area.x * zoom), round(area.y * zoom), *size)

    def _redraw(self, *_: object) -> None:
        room = self._surface.get_allocation()
        if room.width < _SIDE:
            return
        self._surface.fill(0, 0, room.width, room.height, *_BACKDROP)
        if self._image is None:
            return
        zoom, whole = self._zoomed(self._image.area)
        width, height = min(whole.width, room.width), min(whole.height, room.height)
        left = _window(self._centre[0], width, whole.width)
        top = _window(self._centre[1], height, whole.height)
        self._centre = (left + width / 2) / whole.width, (top + height / 2) / whole.height
        view = Area(whole.x + left, whole.y + top, width, height)
        x, y = (room.width - width) // 2, (room.height - height) // 2
        self._image.show(self._surface, x, y, view, zoom)
        self._percent.set_text(f"{zoom:.0%}")


def _window(centre: float, length: int, whole: int) -> int:
    """Where a window of `length` begins, around `centre` but within the `whole`."""
    return max(0, min(round(centre * whole - length / 2), whole - length))
