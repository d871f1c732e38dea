"""A picture as Wayland surfaces: one pixel that the compositor stretches, and a subsurface a sprite."""

import os

from PIL import Image

from gazekey.display.look import Colour
from gazekey.display.picture import Canvas, Picture
from gazekey.display.wayland import protocol
from gazekey.display.wayland.wire import Proxy

EVERYWHERE = (0, 0, 1 << 16, 1 << 16)
# A software renderer blends a stretched pixel with its neighbours, so the ground's must have some.
GROUND_PIXELS, MIDDLE_PIXEL = (3, 3), (256, 256, 256, 256)  # the latter in 256ths


class _Layer:
    def __init__(self, offers: dict[str, Proxy], parent: Proxy | None, *, takes_clicks: bool) -> None:
        self.surface = offers["wl_compositor"].create("wl_surface", "create_surface")
        self.image: Image.Image | None = None
        self.buffer: Proxy | None = None
        self._shm = offers["wl_shm"]
        self.viewport = offers["wp_viewporter"].create("wp_viewport", "get_viewport", self.surface)
        self.subsurface = parent and offers["wl_subcompositor"].create(
            "wl_subsurface", "get_subsurface", self.surface, parent
        )
        if not takes_clicks:
            nowhere = offers["wl_compositor"].create("wl_region", "create_region")
            self.surface.send("set_input_region", nowhere)
            nowhere.destroy()

    def attach(self, image: Image.Image | None, width: int = -1, height: int = -1) -> None:
        """Each image gets a buffer of its own, which is never written again."""
        self.image, self.buffer = image, self._upload(image) if image else None
        self.surface.send("attach", self.buffer, 0, 0)
        self.surface.send("damage", *EVERYWHERE)
        self.viewport.send("set_destination", width, height)

    def destroy(self) -> None:
        for proxy in (self.subsurface, self.viewport, self.surface, self.buffer):
            if proxy:
                proxy.destroy()

    def _upload(self, image: Image.Image) -> Proxy:
        pixels = image.tobytes("raw", "BGRa")  # premultiplied
        with os.fdopen(os.memfd_create("gazekey"), "wb") as memory:
            memory.write(pixels)
            memory.flush()
            pool = self._shm.create("wl_shm_pool", "create_pool", memory.fileno(), len(pixels))
        # The compositor draws nothing of what lies beneath a buffer that it knows to be opaque.
        is_opaque = image.size == GROUND_PIXELS and pixels[3] == 255
        layout = (0, *image.size, 4 * image.width, protocol.XRGB if is_opaque else protocol.ARGB)
        buffer = pool.create("wl_buffer", "create_buffer", *layout)
        pool.destroy()
        return buffer


class Layers:
    """The subsurfaces wait for the ground's commit, so a picture changes all at once."""

    def __init__(self, offers: dict[str, Proxy], *, takes_clicks: bool) -> None:
        self._offers = offers
        self._ground = _Layer(offers, None, takes_clicks=takes_clicks)
        self._ground.viewport.send("set_source", *MIDDLE_PIXEL)
        self._sprites: list[_Layer] = []
        self._shown: tuple[Colour, Canvas] | None = None
        self.surface = self._ground.surface

    def commit(self, picture: Picture, canvas: Canvas, *, whole: bool) -> None:
        """`whole` has all of it drawn again, so that the compositor reports when."""
        before = [layer.buffer for layer in (self._ground, *self._sprites)]
        while len(self._sprites) < len(picture.sprites):
            self._sprites.append(_Layer(self._offers, self.surface, takes_clicks=False))
        for layer, (image, box) in zip(self._sprites, picture.sprites, strict=False):
            if layer.subsurface:
                layer.subsurface.send("set_position", box.left, box.top)
            if image is not layer.image:
                layer.attach(image, box.width, box.height)
            layer.surface.send("commit")
        for layer in self._sprites[len(picture.sprites) :]:
            if layer.image:
                layer.attach(None)
                layer.surface.send("commit")
        if whole or self._shown != (picture.ground, canvas):
            self._shown = picture.ground, canvas
            self._ground.attach(Image.new("RGBA", GROUND_PIXELS, picture.ground), canvas.width, canvas.height)
        self.surface.send("commit")
        for buffer, layer in zip(before, (self._ground, *self._sprites), strict=False):
            if buffer and buffer is not layer.buffer:
                buffer.destroy()

    def destroy(self) -> None:
        for layer in (*self._sprites, self._ground):
            layer.destroy()
