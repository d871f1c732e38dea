"""Text as an image. It is never markup, and is cut to a few lines however long it is."""

import shutil
import subprocess
from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

from gazekey.common.text import printable
from gazekey.display import look
from gazekey.display.look import Colour
from gazekey.display.picture import Canvas

MAX_CHARACTERS = 600
FONT_SEARCH_SECONDS = 1

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


@lru_cache(32)
def text(
    canvas: Canvas, words: str, size: float, colour: Colour, width: float, lines: int, centred: bool = True
) -> Image.Image:
    """Wrapped to `width` units, and ending in "..." if it needs more than `lines`."""
    paragraphs = [printable(paragraph) for paragraph in words[:MAX_CHARACTERS].split("\n")]
    rarest = max("".join(paragraphs), default=" ")
    font_file = None if rarest.isascii() else _font_with(rarest)
    if not font_file:
        paragraphs = [each.encode("ascii", "backslashreplace").decode() for each in paragraphs]
    font = _font(font_file, max(round(size * canvas.unit), 1))
    rows = [row for paragraph in paragraphs for row in _wrapped(paragraph, font, width * canvas.unit)]
    if len(rows) > lines:
        rows = [*rows[: lines - 1], rows[lines - 1][:-3] + "..."]
    widest = max(map(font.getlength, rows)) / canvas.unit
    pixels = canvas.pixels(widest + size / 4, len(rows) * size * look.LINE_SPACING)
    image = Image.new("RGBA", pixels, (*colour[:3], 0))
    for number, row in enumerate(rows):
        place = image.width // 2 if centred else 0, round((number + 0.5) * image.height / len(rows))
        ImageDraw.Draw(image).text(place, row, colour, font, "mm" if centred else "lm")
    return image


def _wrapped(paragraph: str, font: Font, width: float) -> list[str]:
    rows = [""]
    for word in paragraph.split():
        if font.getlength(joined := f"{rows[-1]} {word}".lstrip()) <= width:
            rows[-1] = joined
        elif font.getlength(word) <= width:
            rows.append(word)
        else:
            for letter in f" {word}" if rows[-1] else word:
                rows += [""] * (font.getlength(rows[-1] + letter) > width)
                rows[-1] += letter
    return rows


@lru_cache(16)
def _font(file: str | None, pixels: int) -> Font:
    return ImageFont.truetype(file, pixels) if file else ImageFont.load_default(pixels)


@lru_cache(16)
def _font_with(character: str) -> str | None:
    """Pillow's own font has little beyond ASCII, and names have more."""
    if not (program := shutil.which("fc-match")):
        return None
    command = [
        program,
        "--format=%{file}",
        f"sans-serif:scalable=true:color=false:charset={ord(character):x}",
    ]
    try:
        file = subprocess.run(command, capture_output=True, text=True, timeout=FONT_SEARCH_SECONDS).stdout
        ImageFont.truetype(file)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return file
