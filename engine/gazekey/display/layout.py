"""Lays a scene out, the same for X11 and Wayland. Lengths are in the units of `look`."""

import math

from PIL import Image

from gazekey.common.stimulus import NO_TINT, Dot, Hint
from gazekey.display import look, shapes
from gazekey.display.lettering import text
from gazekey.display.picture import Canvas, Picture, Sprite
from gazekey.display.scene import Mode, Scene, Verdict

INVITATION = "A dot will appear. Follow it with your eyes."
FLICKER = "The screen will flicker between green and violet."
CANCELLING = "Escape or a click cancels"
KEYS = (("Enter", "Start"), ("Esc", "Cancel"))
INSIDE = look.CARD_WIDTH - 2 * look.PADDING
KEY_HEIGHT = 4.4


def paint(scene: Scene, canvas: Canvas) -> Picture:
    if scene.mode is Mode.VEIL:
        red, green, blue, opacity = scene.veil
        return Picture((red, green, blue, round(255 * opacity)))
    banner = _banner(scene.verdict, canvas) if scene.verdict else []
    if not scene.covers:
        return Picture(look.CLEAR, tuple(banner))
    if scene.tint != NO_TINT:
        ground = (*scene.tint, 255)
    else:
        ground = look.NIGHT if scene.awaits_key or scene.notice else look.GREY
    if scene.dot:
        return Picture(ground, (*_captions(scene, canvas), *_target(scene, scene.dot, canvas)))
    if scene.tint != NO_TINT:  # a card would keep its light from the face
        return Picture(ground, tuple(_captions(scene, canvas)))
    return Picture(ground, (*_card(scene, canvas), *banner))


def _target(scene: Scene, dot: Dot, canvas: Canvas) -> list[Sprite]:
    width, height = canvas.extent
    x = width / 2 + dot.x * (width / 2 - look.MARGIN)
    y = height / 2 - dot.y * (height / 2 - look.MARGIN)
    sprites = canvas.place(shapes.dot(canvas, scene.progress), x, y)
    if length := math.hypot(scene.guide.x, scene.guide.y):
        right, up = (shapes.ARROW_MIDDLE * (part / length) for part in scene.guide[:2])
        sprites += canvas.place(shapes.arrow(canvas, scene.guide), x + right, y - up)
    return sprites


def _captions(scene: Scene, canvas: Canvas) -> list[Sprite]:
    """They stand still, and the dot passes over them."""
    width, height = canvas.extent
    title = text(canvas, scene.title, look.SMALL_SIZE, look.NIGHT, 90, 1)
    sprites = canvas.place(title, width / 2, look.TITLE_TOP + canvas.measure(title)[1] / 2)
    if scene.hint not in (Hint.NONE, Hint.FOLLOW):
        hint = text(canvas, scene.hint, look.HINT_SIZE, look.NIGHT, 90, 2)
        sprites += canvas.place(hint, width / 2, look.HINT_LEVEL * height)
    return sprites


def _card(scene: Scene, canvas: Canvas) -> list[Sprite]:
    hint = "" if scene.hint == Hint.FOLLOW else scene.hint  # there is no dot yet
    if scene.preview:
        picture, body, note = shapes.preview(canvas, scene.preview), scene.advice, hint or FLICKER
    else:
        picture, body = shapes.emblem(canvas), scene.notice or hint or INVITATION
        note = "" if scene.notice and not scene.awaits_key else FLICKER
    # Each row has its least height, so that the card stands still while the advice changes.
    rows = [
        (picture, canvas.measure(picture)[1] + (4 if scene.preview else 0)),
        (text(canvas, scene.title, look.TITLE_SIZE, look.TEXT, INSIDE, 2), 6.0),
        (text(canvas, body, look.BODY_SIZE, look.TEXT, INSIDE, 4), 7.5),
        (text(canvas, note, look.SMALL_SIZE, look.MUTED, INSIDE, 4), 4.0 if note else 0),
    ]
    heights = [max(least, canvas.measure(image)[1]) for image, least in rows]
    footer = KEY_HEIGHT + 3 if scene.may_cancel or scene.awaits_key else 0
    tall = sum(heights) + footer + 2 * look.PADDING - 1
    x, middle = (side / 2 for side in canvas.extent)
    sprites = canvas.place(shapes.panel(canvas, look.CARD_WIDTH, tall, look.CORNER, look.CARD), x, middle)
    top = middle - tall / 2 + look.PADDING - 1
    for (image, _), height in zip(rows, heights, strict=True):
        sprites += canvas.place(image, x, top + height / 2)
        top += height
    y = top + footer - KEY_HEIGHT / 2
    if scene.awaits_key:
        sprites += _keys(canvas, KEYS if scene.may_cancel else KEYS[:1], x, y)
    elif scene.may_cancel:
        sprites += canvas.place(text(canvas, CANCELLING, look.SMALL_SIZE, look.MUTED, INSIDE, 1), x, y)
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


def _banner(verdict: Verdict, canvas: Canvas) -> list[Sprite]:
    """At the top, where no prompt is."""
    room, pad = look.BANNER_TEXT_WIDTH, look.BANNER_PADDING
    lines = [text(canvas, verdict.message, look.BODY_SIZE, look.TEXT, room, 6, centred=False)]
    if tries := _tries(verdict):
        lines.append(text(canvas, tries, look.SMALL_SIZE, look.MUTED, room, 1, centred=False))
    sizes = [canvas.measure(line) for line in lines]
    words_wide, words_tall = max(width for width, _ in sizes), sum(height for _, height in sizes)
    wide = look.BADGE_SIZE + words_wide + 3.5 * pad
    tall = max(look.BADGE_SIZE, words_tall) + 2 * pad
    x, y = canvas.extent[0] / 2, look.BANNER_TOP + tall / 2
    left, top = x - wide / 2 + pad, y - words_tall / 2
    sprites = canvas.place(shapes.panel(canvas, wide, tall, look.BADGE_SIZE / 2 + pad, look.CARD), x, y)
    sprites += canvas.place(shapes.badge(canvas, verdict.passed), left + look.BADGE_SIZE / 2, y)
    for line, (width, height) in zip(lines, sizes, strict=True):
        sprites += canvas.place(line, left + look.BADGE_SIZE + pad + width / 2, top + height / 2)
        top += height
    return sprites


def _tries(verdict: Verdict) -> str:
    if verdict.passed or verdict.tries_left < 0:
        return ""
    few = {0: "No tries left. Use your password.", 1: "1 try left"}
    return few.get(verdict.tries_left, f"{verdict.tries_left} tries left")
