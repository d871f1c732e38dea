"""The window's sizes and colours. Sizes are in hundredths of the screen's shorter side."""

from typing import TypeAlias

Colour: TypeAlias = tuple[int, int, int, int]  # sRGB and opacity

NIGHT = (16, 17, 20, 255)  # the ground behind the card, and the ink on a tint
GREY = (128, 128, 128, 255)  # the ground behind a dot that has no tint
CLEAR = (0, 0, 0, 0)
CARD = (28, 30, 35, 255)
RAISED = (52, 55, 63, 255)
TEXT = (240, 240, 240, 255)
MUTED = (164, 168, 178, 255)
ADVICE = (138, 180, 248, 255)
YES = (52, 199, 89, 255)
NO = (255, 159, 10, 255)
BLACK = (0, 0, 0, 255)
WHITE = (255, 255, 255, 255)  # only the dot's centre, so that it is the brightest thing to look at
NOT_SMILING, SMILING = (200, 200, 200, 255), (255, 204, 0, 255)
TRACK = (0, 0, 0, 51)

MARGIN = 3.0  # from the dot's furthest place to the screen's edge
DOT_RADIUS = 1.3
CENTRE_RADIUS = 0.5
SMILEY_RADIUS = 2.9
RING_INNER, RING_OUTER = 2.0, 2.4

ARROW_TAIL, ARROW_NECK, ARROW_TIP = 4.0, 9.0, 13.0  # from the dot's centre
ARROW_SHAFT, ARROW_HEAD = 2.8, 7.0  # widths
ARROW_EDGE = 0.35

TITLE_SIZE, HINT_SIZE, BODY_SIZE, SMALL_SIZE = 3.6, 2.8, 2.4, 2.0
LINE_SPACING = 1.35
TITLE_TOP = 3.6  # while the dot runs
HINT_LEVEL = 0.68  # of the height: clear of an arrow that points down from the middle

CARD_WIDTH = 76.0
PADDING = 4.5
CORNER = 3.6
PREVIEW_SIZE = 34.0
EMBLEM_SIZE = 9.0

BANNER_TOP = 3.0
BANNER_PADDING = 2.0
BANNER_TEXT_WIDTH = 72.0
BADGE_SIZE = 4.8
