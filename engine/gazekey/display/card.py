"""The dark card that opens a request: what is asking, what will happen, and the keys."""

from PIL import Image

from gazekey.common.stimulus import Advice, Guide, Hint
from gazekey.display import look, shapes
from gazekey.display.lettering import text
from gazekey.display.picture import Canvas, Sprite
from gazekey.display.scene import Scene

STEPS = ("Follow the dot\nand smile", "Then turn your head\nthe way of the arrow")
FLICKER = "The screen may flicker between green and violet."
CANCELLING = "Escape or a click cancels"
KEYS = (("Enter", "Start"), ("Esc", "Cancel"))

INSIDE = look.CARD_WIDTH - 2 * look.PADDING
STEPS_HEIGHT, STEPS_APART = 20.0, 29.0
KEY_HEIGHT = 4.4


def paint(scene: Scene, canvas: Canvas) -> list[Sprite]:
    leads_to_dot = scene.awaits_key or not scene.notice
    hint = "" if scene.hint == Hint.FOLLOW else scene.hint  # there is no dot yet
    advice = scene.notice or (scene.advice if scene.preview else hint)
    colour = look.YES if advice == Advice.GOOD else look.ADVICE
    picture = shapes.preview(canvas, scene.preview, colour) if scene.preview else shapes.emblem(canvas)
    # Each row has a least height, so that the card stands still while the advice changes.
    rows = [
        (picture, canvas.measure(picture)[1] + (3 if scene.preview else 0)),
        (text(canvas, scene.title, look.TITLE_SIZE, look.TEXT, INSIDE, 2), 6.0),
        (text(canvas, advice, look.BODY_SIZE, colour, INSIDE, 3), 6.6 if scene.preview else 4.0),
    ]
    heights = [max(least, canvas.measure(image)[1]) for image, least in rows]
    tall = sum(heights) + 2 * look.PADDING + leads_to_dot * (STEPS_HEIGHT + 2 * KEY_HEIGHT)
    x, middle = (side / 2 for side in canvas.extent)
    sprites = canvas.place(shapes.panel(canvas, look.CARD_WIDTH, tall, look.CORNER, look.CARD), x, middle)
    top = middle - tall / 2 + look.PADDING
    for (image, _), height in zip(rows, heights, strict=True):
        sprites += canvas.place(image, x, top + height / 2)
        top += height
    if not leads_to_dot:
        return sprites
    sprites += _steps(canvas, top + STEPS_HEIGHT / 2 - 2)
    sprites += canvas.place(
        text(canvas, FLICKER, look.SMALL_SIZE, look.MUTED, INSIDE, 1), x, top + STEPS_HEIGHT
    )
    y = top + STEPS_HEIGHT + 1.5 * KEY_HEIGHT
    if scene.awaits_key:
        sprites += _keys(canvas, KEYS if scene.may_cancel else KEYS[:1], x, y)
    elif scene.may_cancel:
        sprites += canvas.place(text(canvas, CANCELLING, look.SMALL_SIZE, look.MUTED, INSIDE, 1), x, y)
    return sprites


def _steps(canvas: Canvas, y: float) -> list[Sprite]:
    """The login's two moves, each under the picture that will ask for it."""
    pictures = shapes.smiley(canvas, 1.0, look.TEXT), shapes.arrow(canvas, Guide(1.0, 0.0, 1.0))
    sprites = []
    for side, picture, words in zip((-1, 1), pictures, STEPS, strict=True):
        x = canvas.extent[0] / 2 + side * STEPS_APART / 2
        sprites += canvas.place(picture, x, y - 3.8)
        sprites += canvas.place(text(canvas, words, look.BODY_SIZE, look.TEXT, STEPS_APART, 2), x, y + 4.2)
    return sprites


def _keys(canvas: Canvas, keys: tuple[tuple[str, str], ...], x: float, y: float) -> list[Sprite]:
    """A row of key caps, each with what it does. The first is the bright one."""
    gap, space = 1.2, 4.5
    parts: list[tuple[Image.Image, Image.Image, Image.Image]] = []
    for number, (key, action) in enumerate(keys):
        face, ink = (look.RAISED, look.TEXT) if number else (look.TEXT, look.NIGHT)
        name = text(canvas, key, look.SMALL_SIZE, ink, INSIDE, 1)
        cap = shapes.panel(canvas, canvas.measure(name)[0] + 3, KEY_HEIGHT, 1.1, face)
        parts.append((cap, name, text(canvas, action, look.SMALL_SIZE, look.MUTED, INSIDE, 1)))
    whole = sum(canvas.measure(cap)[0] + gap + canvas.measure(label)[0] + space for cap, _, label in parts)
    left, sprites = x - (whole - space) / 2, []
    for cap, name, label in parts:
        cap_width, label_width = canvas.measure(cap)[0], canvas.measure(label)[0]
        sprites += canvas.place(cap, left + cap_width / 2, y) + canvas.place(name, left + cap_width / 2, y)
        sprites += canvas.place(label, left + cap_width + gap + label_width / 2, y)
        left += cap_width + gap + label_width + space
    return sprites
