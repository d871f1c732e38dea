"""An override-redirect window: it needs no window manager, and a greeter has none."""

from itertools import groupby
from typing import Any

from Xlib import X, Xatom
from Xlib.ext import shape

from gazekey.display import look
from gazekey.display.picture import Box, Picture, Sprite
from gazekey.display.scene import Mode
from gazekey.display.x11.present import Present

EVENTS = X.ExposureMask | X.KeyPressMask | X.KeyReleaseMask | X.ButtonPressMask
MAX_IMAGE_BYTES = 200_000  # in one request, of the 256 KiB that every server takes


class Overlay:
    """Pictures are drawn in a pixmap, and only what changed is sent and copied."""

    def __init__(self, display: Any, present: Present, place: Box, mode: Mode) -> None:
        self.place, self.mode = place, mode
        self.whole = Box(0, 0, place.width, place.height)
        self._display, self._present = display, present
        self._shown: Picture | None = None
        screen = display.screen()
        self._depth = screen.root_depth
        dot = screen.root.create_pixmap(1, 1, 1)
        pen = dot.create_gc(foreground=0)
        dot.point(pen, 0, 0)
        no_cursor = dot.create_cursor(dot, (0, 0, 0), (0, 0, 0), 0, 0)
        self.window = screen.root.create_window(
            *place, 0, self._depth, override_redirect=True, event_mask=EVENTS, cursor=no_cursor
        )
        for resource in (pen, dot, no_cursor):
            resource.free()
        self.window.set_wm_class("gazekey", "gazekey")
        self._pixmap = self.window.create_pixmap(place.width, place.height, self._depth)
        self._pen = self._pixmap.create_gc()
        present.listen(self.window)
        if mode is not Mode.COVER:
            self.window.shape_rectangles(shape.SO.Set, shape.SK.Input, X.Unsorted, 0, 0, [])

    def draw(self, picture: Picture, serial: int, *, whole: bool) -> None:
        if self.mode is Mode.VEIL:
            opacity = self._display.get_atom("_NET_WM_WINDOW_OPACITY")
            self.window.change_property(opacity, Xatom.CARDINAL, 32, [picture.ground[3] * 0x01010101])
        elif self.mode is Mode.BANNER:
            self._cut_to(picture.sprites[0])
            picture, whole = picture._replace(ground=look.CARD), True
        before, self._shown = self._shown, picture
        if whole or not before or before.ground != picture.ground:
            self._pen.change(foreground=self._pixel(picture.ground))
            self._pixmap.fill_rectangle(self._pen, *self.whole)
            boxes, changed = [sprite.box for sprite in picture.sprites], [self.whole]
        else:
            boxes = changed = _differences(before, picture) + _differences(picture, before)
        for box in set(boxes):
            if not any(other != box and _holds(other, box) for other in boxes):
                self._put(picture, box)
        if not before:
            self.window.map()
        if changed:
            self._present.copy(self._pixmap, self.window, changed, serial)

    def repair(self, box: Box) -> None:
        self.window.copy_area(self._pen, self._pixmap, *box, box.left, box.top)

    def destroy(self) -> None:
        self.window.destroy()  # which ends its grab too
        self._pen.free()
        self._pixmap.free()

    def _put(self, picture: Picture, box: Box) -> None:
        pixels = picture.flattened(box).convert("RGB").tobytes("raw", "BGRX")
        stride = 4 * box.width
        step = MAX_IMAGE_BYTES // stride
        for row in range(0, box.height, step):
            part = pixels[row * stride : (row + step) * stride]
            size = box.width, len(part) // stride
            self._pixmap.put_image(self._pen, box.left, box.top + row, *size, X.ZPixmap, self._depth, 0, part)
            if row:
                self._display.sync()  # python-xlib copies all that is unsent at each write

    def _pixel(self, colour: look.Colour) -> int:
        return int.from_bytes(bytes(colour[:3]))

    def _cut_to(self, panel: Sprite) -> None:
        """Without a compositing manager, a shape is the only transparency."""
        image, box = panel
        alpha = image.getchannel("A").point(lambda value: value // 128).tobytes()
        insets = [alpha.find(1, row * box.width) - row * box.width for row in range(box.height)]
        rectangles, top = [], box.top
        for inset, rows in groupby(insets):
            height = len(list(rows))
            rectangles.append((box.left + inset, top, max(box.width - 2 * inset, 0), height))
            top += height
        self.window.shape_rectangles(shape.SO.Set, shape.SK.Bounding, X.Unsorted, 0, 0, rectangles)


def _differences(one: Picture, other: Picture) -> list[Box]:
    return [sprite.box for sprite in one.sprites if not any(map(sprite.is_same, other.sprites))]


def _holds(outer: Box, inner: Box) -> bool:
    across = outer.left <= inner.left and inner.left + inner.width <= outer.left + outer.width
    return across and outer.top <= inner.top and inner.top + inner.height <= outer.top + outer.height
