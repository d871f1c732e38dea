"""The window's drawings. Each is kept while it may recur, so a surface sees that it has not changed."""

import io
import math
from collections.abc import Sequence
from functools import lru_cache

from PIL import Image, ImageDraw, ImageOps

from gazekey.common.stimulus import Guide
from gazekey.display import look
from gazekey.display.look import Colour
from gazekey.display.picture import Canvas

SMOOTHING = 3  # Pillow draws hard edges, so shapes are drawn this much larger and reduced
MAX_PREVIEW_PIXELS = 1280 * 960
ARROW_MIDDLE = (look.ARROW_TAIL + look.ARROW_TIP) / 2

Point = tuple[float, float]


class _Sketch:
    """A square to draw on, in units from its middle. Right and down are positive."""

    def __init__(self, canvas: Canvas, side: float) -> None:
        pixels = SMOOTHING * canvas.pixels(side, side)[0]
        self._image = Image.new("RGBA", (pixels, pixels))
        self._draw = ImageDraw.Draw(self._image)
        self._unit, self._middle = SMOOTHING * canvas.unit, (pixels - 1) / 2

    def disc(self, radius: float, colour: Colour, at: Point = (0, 0)) -> None:
        self._draw.circle(self._pixel(at), radius * self._unit, colour)

    def sector(self, radius: float, share: float, colour: Colour) -> None:
        corners = [self._pixel((-radius, -radius)), self._pixel((radius, radius))]
        self._draw.pieslice(corners, -90, -90 + 360 * share, colour)

    def polygon(self, points: Sequence[Point], colour: Colour) -> None:
        self._draw.polygon([self._pixel(point) for point in points], colour)

    def stroke(self, points: Sequence[Point], width: float, colour: Colour) -> None:
        self._draw.line([self._pixel(point) for point in points], colour, round(width * self._unit))
        for point in points:
            self.disc(width / 2, colour, point)

    def finish(self) -> Image.Image:
        return self._image.reduce(SMOOTHING)

    def _pixel(self, point: Point) -> Point:
        return self._middle + point[0] * self._unit, self._middle + point[1] * self._unit


@lru_cache(4)
def dot(canvas: Canvas, progress: float | None) -> Image.Image:
    sketch = _Sketch(canvas, 2 * look.RING_OUTER + 0.4)
    if progress is not None:
        sketch.disc(look.RING_OUTER, look.TRACK)
        if progress > 0:
            sketch.sector(look.RING_OUTER, progress, look.BLACK)
        sketch.disc(look.RING_INNER, look.CLEAR)
    sketch.disc(look.DOT_RADIUS, look.BLACK)
    sketch.disc(look.CENTRE_RADIUS, look.WHITE)
    return sketch.finish()


@lru_cache(4)
def smiley(canvas: Canvas, share: float, nose: Colour = look.WHITE) -> Image.Image:
    """Its nose is the dot's centre, and the rest lies evenly round it, so that it pulls the gaze nowhere."""
    ends = zip(look.NOT_SMILING, look.SMILING, strict=True)
    red, green, blue, _ = (round(start + share * (end - start)) for start, end in ends)
    mouth = [(1.8 * math.sin(step / 6), 1.8 * math.cos(step / 6)) for step in range(-6, 7)]
    sketch = _Sketch(canvas, 2 * look.MARGIN)
    sketch.disc(look.SMILEY_RADIUS, look.BLACK)
    sketch.disc(look.SMILEY_RADIUS - 0.25, (red, green, blue, 255))
    for side in (-1, 1):
        sketch.disc(0.4, look.BLACK, (1.1 * side, -1.1))
    sketch.stroke(mouth, 0.32, look.BLACK)
    sketch.disc(look.CENTRE_RADIUS + 0.14, look.BLACK)
    sketch.disc(look.CENTRE_RADIUS, nose)
    return sketch.finish()


@lru_cache(4)
def arrow(canvas: Canvas, guide: Guide) -> Image.Image:
    """Centred on ARROW_MIDDLE. Black fills with white, since the corner of the eye sees little colour."""
    angle = math.atan2(-guide.y, guide.x)
    cos, sin = math.cos(angle), math.sin(angle)

    def outline(end: float) -> list[Point]:
        """Of the part from the tail to `end`."""
        shaft, head, neck = look.ARROW_SHAFT / 2, look.ARROW_HEAD / 2, look.ARROW_NECK
        side = [(look.ARROW_TAIL, shaft), (min(end, neck), shaft)]
        if end > neck:
            side += [(neck, head), (end, head * (look.ARROW_TIP - end) / (look.ARROW_TIP - neck))]
        both = side + [(along, -across) for along, across in reversed(side)]
        centred = [(along - ARROW_MIDDLE, across) for along, across in both]
        return [(along * cos - across * sin, along * sin + across * cos) for along, across in centred]

    sketch = _Sketch(canvas, look.ARROW_TIP - look.ARROW_TAIL + 2)
    whole = outline(look.ARROW_TIP)
    sketch.polygon(whole, look.BLACK)
    if guide.share > 0:
        sketch.polygon(outline(look.ARROW_TAIL + guide.share * (look.ARROW_TIP - look.ARROW_TAIL)), look.TEXT)
    sketch.stroke([*whole, whole[0]], look.ARROW_EDGE, look.BLACK)
    return sketch.finish()


@lru_cache(1)
def emblem(canvas: Canvas) -> Image.Image:
    """An eye with the dot for its iris."""
    half = look.EMBLEM_SIZE / 2 - 0.4
    lid = [(half * step / 12, 0.58 * half * (1 - (step / 12) ** 2)) for step in range(-12, 13)]
    sketch = _Sketch(canvas, look.EMBLEM_SIZE)
    sketch.stroke(lid + [(x, -y) for x, y in reversed(lid)], 0.4, look.MUTED)
    sketch.disc(look.DOT_RADIUS, look.TEXT)
    sketch.disc(look.CENTRE_RADIUS, look.CARD)
    return sketch.finish()


@lru_cache(2)
def badge(canvas: Canvas, passed: bool) -> Image.Image:
    """The shapes differ as well as the colours."""
    sketch = _Sketch(canvas, look.BADGE_SIZE + 0.2)
    sketch.disc(look.BADGE_SIZE / 2, look.YES if passed else look.NO)
    if passed:
        sketch.stroke([(-1.1, 0.1), (-0.3, 0.9), (1.1, -0.8)], 0.5, look.NIGHT)
    else:
        sketch.stroke([(0, -1.1), (0, 0.25)], 0.5, look.NIGHT)
        sketch.disc(0.32, look.NIGHT, (0, 1.15))
    return sketch.finish()


@lru_cache(6)
def panel(canvas: Canvas, width: float, height: float, corner: float, colour: Colour) -> Image.Image:
    image = Image.new("RGBA", canvas.pixels(width, height), colour)
    radius = max(min(round(corner * canvas.unit), image.width // 2, image.height // 2), 1)
    disc = Image.new("RGBA", (2 * radius, 2 * radius), colour)
    disc.putalpha(_round_mask(2 * radius))
    for left, x in ((0, 0), (radius, image.width - radius)):
        for top, y in ((0, 0), (radius, image.height - radius)):
            image.paste(disc.crop((left, top, left + radius, top + radius)), (x, y))
    return image


@lru_cache(1)
def preview(canvas: Canvas, jpeg: bytes, colour: Colour) -> Image.Image:
    """The middle of the camera's picture, in a ring of `colour`. The ring is empty if it cannot be read."""
    size = canvas.pixels(look.PREVIEW_SIZE, look.PREVIEW_SIZE)
    try:
        seen = Image.open(io.BytesIO(jpeg), formats=["JPEG"])
        if seen.width * seen.height > MAX_PREVIEW_PIXELS:
            raise ValueError("too large")
        image = ImageOps.fit(seen.convert("RGB"), size, Image.Resampling.BILINEAR)
    except (OSError, ValueError, Image.DecompressionBombError):
        image = Image.new("RGB", size, look.RAISED[:3])
    image.putalpha(_round_mask(size[0]))
    image.alpha_composite(_preview_ring(canvas, colour))
    return image


@lru_cache(2)
def _preview_ring(canvas: Canvas, colour: Colour) -> Image.Image:
    sketch, radius = _Sketch(canvas, look.PREVIEW_SIZE), look.PREVIEW_SIZE / 2
    sketch.disc(radius + 1, look.CARD)
    sketch.disc(radius - 0.2, colour)
    sketch.disc(radius - 0.7, look.CARD)
    sketch.disc(radius - 1.3, look.CLEAR)
    return sketch.finish()


@lru_cache(6)
def _round_mask(side: int) -> Image.Image:
    mask = Image.new("L", (SMOOTHING * side, SMOOTHING * side))
    ImageDraw.Draw(mask).ellipse((0, 0, mask.width - 1, mask.height - 1), 255)
    return mask.reduce(SMOOTHING)
