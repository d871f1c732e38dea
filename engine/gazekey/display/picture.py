"""What a surface is given to show: one colour, and a few small images on it.

So a new tint or dot costs as little on a 4K monitor as on any other.
"""

from typing import NamedTuple

from PIL import Image

from gazekey.display.look import Colour


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int


class Sprite(NamedTuple):
    image: Image.Image  # RGBA, in the monitor's pixels; never changed
    box: Box  # in the surface's points

    def is_same(self, other: "Sprite") -> bool:
        return self.image is other.image and self.box == other.box


class Picture(NamedTuple):
    ground: Colour
    sprites: tuple[Sprite, ...] = ()  # the lowest first

    def flattened(self, box: Box) -> Image.Image:
        """A part of the picture, where a point is a pixel."""
        flat = Image.new("RGBA", (box.width, box.height), self.ground)
        for image, place in self.sprites:
            left, top = place.left - box.left, place.top - box.top
            if -place.width < left < box.width and -place.height < top < box.height:
                flat.alpha_composite(image, (max(left, 0), max(top, 0)), (max(-left, 0), max(-top, 0)))
        return flat


class Canvas(NamedTuple):
    """A surface's size in points, and how many of the monitor's pixels make a point."""

    width: int
    height: int
    scale: float = 1.0

    @property
    def unit(self) -> float:
        """Pixels in one unit of `look`."""
        return min(self.width, self.height) * self.scale / 100

    @property
    def extent(self) -> tuple[float, float]:
        """Width and height, in units."""
        return self.width * self.scale / self.unit, self.height * self.scale / self.unit

    def pixels(self, width: float, height: float) -> tuple[int, int]:
        """A size in units as pixels that make whole points, so that the compositor need not resample."""
        points = (max(round(side * self.unit / self.scale), 1) for side in (width, height))
        across, down = (max(round(side * self.scale), 1) for side in points)
        return across, down

    def measure(self, image: Image.Image) -> tuple[float, float]:
        return image.width / self.unit, image.height / self.unit

    def place(self, image: Image.Image, x: float, y: float) -> list[Sprite]:
        """With its middle at x, y in units. What would reach onto the next monitor is cut off."""
        width, height = (max(round(side / self.scale), 1) for side in image.size)
        left = round(x * self.unit / self.scale - width / 2)
        top = round(y * self.unit / self.scale - height / 2)
        kept = max(-left, 0), max(-top, 0), min(width, self.width - left), min(height, self.height - top)
        box = Box(left + kept[0], top + kept[1], kept[2] - kept[0], kept[3] - kept[1])
        if box.width <= 0 or box.height <= 0:
            return []
        if (box.width, box.height) != (width, height):
            x0, y0, x1, y1 = (round(edge * self.scale) for edge in kept)
            image = image.crop((x0, y0, max(x1, x0 + 1), max(y1, y0 + 1)))
        return [Sprite(image, box)]
