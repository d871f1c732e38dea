"""Gaze attempts on a real screen."""

from typing import NamedTuple

from desktop.screen import is_covered
from desktop.sitting import Sitting
from gazekey_sim.actors import genuine
from support.outside import eventually

ATTEMPT_SECONDS = 120
TRIES = 3  # the dots are random, and a few genuine attempts in a hundred are refused


class Attempt(NamedTuple):
    passed: bool
    message: str
    pressed_at: float
    sitting: Sitting
    film: list  # what stood before the camera


def attempt(laptop, press, actor=genuine, film=list):
    """`press` starts it, and returns the time of its key."""
    visit, sitting = laptop.seat(actor, film)
    filmed, pressed_at = visit.film(), press()
    eventually(lambda: laptop.signals.named("Verify"))
    (verdict,) = eventually(lambda: laptop.signals.named("Verdict"), ATTEMPT_SECONDS)
    eventually(lambda: not is_covered(laptop.screen.shot()))
    assert sitting().paints, verdict
    assert not sitting().never_drawn, sitting().never_drawn
    return Attempt(*verdict.body[:2], pressed_at, sitting(), filmed)


def until_passed(laptop, press):
    """Every attempt. Each refusal is printed, and the table of timings counts them."""
    attempts = []
    while len(attempts) < TRIES:
        attempts.append(last := attempt(laptop, press))
        if last.passed:
            return attempts
        print(f"\nalice was refused: {last.message}")
    raise AssertionError(f"alice was refused {TRIES} times")


def interrupted(laptop, press, interrupt):
    """Calls `interrupt` once the dot is on the screen, and waits until the screen is given back."""
    _, sitting = laptop.seat()
    press()
    eventually(lambda: sitting().first_dot_at)
    interrupt()
    eventually(lambda: not is_covered(laptop.screen.shot()), 10)
