"""What people do at a screen. Each task moves the eyes and sets the picture's brightness, without end."""

import math
from collections import deque
from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np

from gazekey.common.arrays import Array
from gazekey_sim.eyes import Eyes, Process

TaskName: TypeAlias = Literal["reading", "browsing", "typing", "slideshow", "dots"]

HALF_WIDTH, HALF_HEIGHT = 15.0, 9.0  # degrees
LINE_DEG = 1.1
KEYBOARD = -24j
SLIDE_SECONDS = 10.0
DOT_SECONDS = 1.0
SHORTEST_JUMP_DEG = 2.0
REMEMBERED_PICTURES = 40  # more than a block of the recording can show
NO_DOT = complex(math.nan, math.nan)


class Display:
    """What the screen has shown: its mean brightness from 0 to 1, and the dot if there is one."""

    def __init__(self) -> None:
        self._shown: deque[tuple[float, float, complex]] = deque(maxlen=REMEMBERED_PICTURES)

    def show(self, time: float, brightness: float, dot: complex = NO_DOT) -> None:
        self._shown.append((time, brightness, dot))

    def at(self, time: Array) -> tuple[Array, Array]:
        since, brightness, dots = map(np.array, zip(*self._shown, strict=True))
        which = np.maximum(np.searchsorted(since, time, "right") - 1, 0)
        return brightness[which], dots[which]


def reading(eyes: Eyes, display: Display) -> Process:
    display.show(eyes.env.now, 0.85)
    while True:
        yield from _read(eyes, complex(-9, HALF_HEIGHT), width=18, lines=16)


def browsing(eyes: Eyes, display: Display) -> Process:
    chance = eyes.chance
    while True:
        display.show(
            eyes.env.now, chance.uniform(0.65, 0.95) if chance.random() < 0.7 else chance.uniform(0.1, 0.6)
        )
        for _ in range(chance.randint(1, 4)):
            yield from _explore(eyes, eyes.env.now + chance.uniform(1, 6))
            corner = complex(chance.uniform(-HALF_WIDTH, 0), chance.uniform(-3, HALF_HEIGHT))
            yield from _read(eyes, corner, chance.uniform(7, 15), chance.randint(1, 5))


def typing(eyes: Eyes, display: Display) -> Process:
    """The eyes creep along with the cursor, and leave it to reread or to find a key."""
    display.show(eyes.env.now, 0.8)
    chance, began = eyes.chance, eyes.env.now
    while True:
        line, column = divmod(1.2 * (eyes.env.now - began), 20)
        cursor = complex(column - 10, HALF_HEIGHT - line % 14 * LINE_DEG)
        yield from eyes.look(cursor + eyes.scatter(0.5), _fixation(eyes, 2.0))
        urge = chance.random()
        if urge < 0.08:
            yield from eyes.look(KEYBOARD + eyes.scatter(3), _fixation(eyes, 2.5))
        elif urge < 0.16:
            yield from _read(eyes, cursor - column, column, 1)


def slideshow(eyes: Eyes, display: Display) -> Process:
    while True:
        display.show(eyes.env.now, eyes.chance.uniform(0.03, 0.95))
        yield from _explore(eyes, eyes.env.now + SLIDE_SECONDS)


def dots(eyes: Eyes, display: Display) -> Process:
    chance, dot = eyes.chance, 0j
    while True:
        display.show(eyes.env.now, 0.05, dot)
        eyes.notice(dot)
        yield eyes.env.timeout(DOT_SECONDS)
        last = dot
        while abs(dot - last) < SHORTEST_JUMP_DEG:
            across, up = (round(chance.uniform(-half, half)) for half in (HALF_WIDTH, HALF_HEIGHT))
            dot = complex(across, up)


TASKS: dict[str, Callable[[Eyes, Display], Process]] = {
    task.__name__: task for task in (reading, browsing, typing, slideshow, dots)
}


def _read(eyes: Eyes, corner: complex, width: float, lines: int) -> Process:
    chance, traits = eyes.chance, eyes.traits
    for line in range(lines):
        start = corner - 1j * LINE_DEG * line
        column, end = chance.uniform(0, 1), width * chance.uniform(0.75, 1)
        yield from eyes.look(start + column, _fixation(eyes, 0.7))  # the sweep falls short
        while column < end:
            yield from eyes.look(start + column, _fixation(eyes))
            step = traits.reading_step_deg * chance.lognormvariate(0, 0.35)
            column += -0.6 * step if chance.random() < traits.regression_chance else step
            column = max(column, 0)


def _explore(eyes: Eyes, until: float) -> Process:
    """Mostly short steps, more often across than up, with a pull to the middle."""
    while eyes.env.now < until:
        step = eyes.scatter(eyes.traits.reading_step_deg * eyes.chance.lognormvariate(0.1, 0.6))
        aim = 0.85 * eyes.gaze(eyes.env.now) + complex(step.real, 0.65 * step.imag)
        across, up = (
            max(-HALF_WIDTH, min(aim.real, HALF_WIDTH)),
            max(-HALF_HEIGHT, min(aim.imag, HALF_HEIGHT)),
        )
        yield from eyes.look(complex(across, up), _fixation(eyes, 1.25))


def _fixation(eyes: Eyes, longer: float = 1.0) -> float:
    return longer * eyes.traits.fixation_seconds * eyes.chance.lognormvariate(0, 0.38)
