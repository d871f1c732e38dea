"""Lays a scene out, the same for X11 and Wayland. Lengths are in the units of `look`."""

import math

from gazekey.common.stimulus import NO_TINT, Dot, Hint
from gazekey.display import card, look, shapes
from gazekey.display.lettering import text
from gazekey.display.picture import Canvas, Picture, Sprite
from gazekey.display.scene import Mode, Scene, Verdict

ANY_KEY = "Press any key"
ANNOUNCEMENT = "A dot will appear. Follow it and smile.\nThen turn your head the way of the arrow."


def paint(scene: Scene, canvas: Canvas) -> Picture:
    if scene.mode is Mode.VEIL:
        red, green, blue, opacity = scene.veil
        return Picture((red, green, blue, round(255 * opacity)))
    banner = _banner(scene.verdict, canvas) if scene.verdict else []
    if not scene.covers:
        return Picture(look.CLEAR, tuple(banner))
    ground = look.GREY if scene.tint == NO_TINT else (*scene.tint, 255)
    if scene.dot:
        return Picture(ground, (*_captions(scene, canvas), *_target(scene, scene.dot, canvas)))
    if scene.tint != NO_TINT:  # a card would keep its light from the face
        return Picture(ground, (*_captions(scene, canvas), *_announcement(canvas)))
    return Picture(look.NIGHT, (*card.paint(scene, canvas), *banner))


def paint_verdict_alone(scene: Scene, canvas: Canvas) -> Picture:
    """Where a banner cannot float over the desktop."""
    width, height = canvas.extent
    way_out = canvas.place(text(canvas, ANY_KEY, look.BODY_SIZE, look.MUTED, 90, 1), width / 2, height / 2)
    return Picture(look.NIGHT, (*paint(scene, canvas).sprites, *way_out))


def _target(scene: Scene, dot: Dot, canvas: Canvas) -> list[Sprite]:
    width, height = canvas.extent
    x = width / 2 + dot.x * (width / 2 - look.MARGIN)
    y = height / 2 - dot.y * (height / 2 - look.MARGIN)
    image = shapes.dot(canvas, scene.progress) if scene.smile is None else shapes.smiley(canvas, scene.smile)
    sprites = canvas.place(image, x, y)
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


def _announcement(canvas: Canvas) -> list[Sprite]:
    """In words alone: here the card's pictures would be taken for the real dot and arrow."""
    width, height = canvas.extent
    return canvas.place(text(canvas, ANNOUNCEMENT, look.TITLE_SIZE, look.NIGHT, 90, 2), width / 2, height / 2)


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
