"""A result as OK would leave it, held outside the image, to be looked at through a window."""

from collections.abc import Iterator
from typing import Any

from .area import Area, selected
from .arguments import NEW_IMAGE, REPLACE, Settings
from .buffers import SRGB, copy
from .libraries import Gegl, Gimp
from .plan import Result
from .writing import gains_alpha, reach, turns_rgb


class PreviewImage:
    """It is empty until `fill` has run to its end."""

    def __init__(self, result: Result, settings: Settings) -> None:
        self._result, self._output, drawable = result, settings.output, result.drawable
        self._bounds, self.area = None, result.area
        self.turns_rgb = turns_rgb(drawable.get_image(), settings)
        if self._output != NEW_IMAGE:
            self._bounds = selected(drawable.get_image())
            self.area &= reach(result, self._output) & (self._bounds or result.area)
        if self._output == NEW_IMAGE or self.turns_rgb or gains_alpha(drawable, settings):
            self._after = Gegl.Buffer.new(SRGB, *self.area)
        else:
            self._after = _in_format_of(drawable, self.area)
        self._before = Gegl.Buffer.new(SRGB, *self.area)
        self._selection = Gegl.Buffer.new("Y u8", *self.area)

    def fill(self) -> Iterator[None]:
        """Yields after each band, so that a large layer does not freeze the dialog."""
        drawable, whole = self._result.drawable, self._result.area
        stride, own = whole.width * 4, Area.of(drawable)
        original, selection = (
            drawable.get_buffer(),
            drawable.get_image().get_selection().get_buffer(),
        )
        for band in whole.bands():
            start = (band.y - whole.y) * stride
            pixels = self._result.picture.pixels[start : start + band.height * stride]
            self._after.set(band.rectangle(), SRGB, pixels)
            if self._bounds and not (part := band & self.area).is_empty:
                copy(selection, part.rectangle(), self._selection, part.rectangle())
                if self._output == REPLACE:
                    copy(original, part.rectangle(own), self._before, part.rectangle())
            yield

    def show(self, surface: Any, x: int, y: int, view: Area, zoom: float) -> None:
        """Draws `view`, which counts in zoomed pixels, on a `GimpUi.PreviewArea`."""

        def seen(buffer: Any, layout: str = SRGB) -> bytes:
            return bytes(buffer.get(view.rectangle(), zoom, layout, Gegl.AbyssPolicy.CLAMP))

        place = x, y, view.width, view.height, Gimp.ImageType.RGBA_IMAGE
        after, stride = seen(self._after), view.width * 4
        if self._bounds:
            shares = seen(self._selection, "Y u8")
            surface.mask(*place, seen(self._before), stride, after, stride, shares, view.width)
        else:
            surface.draw(*place, after, stride)


def _in_format_of(drawable: Any, area: Area) -> Any:
    """A grey or indexed layer cannot hold every colour, and the preview must not promise one."""
    buffer = drawable.get_buffer().create_sub_buffer(Area(0, 0, 1, 1).rectangle()).dup()
    buffer.set_extent(area.rectangle())
    buffer.set_abyss(area.rectangle())
    return buffer
