"""What people do at a desk besides looking at the screen. All of it is assumed: nobody was filmed at work."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey_sim.faces.relief import WIDTH, project
from gazekey_sim.faces.render import Posture

MOVING_SECONDS = (0.5, 1.0)  # from one activity to the next
FIXATION_SECONDS = 0.3
GAZE_SPREAD_MM = (70, 35, 0)
NOTICE_SECONDS = 1.8  # median, from a warning or a bell to a turn of the head or a key
PASSING_SECONDS = 3.0
SCRIPTED_SECONDS = 4.0
MUG_MM = np.array([(-45, 25, -70), (45, 130, -70)])  # two corners, from between the eyes


class Activity(NamedTuple):
    chance: float
    seconds: float  # the median
    turn: tuple[float, float] = (0, 0)  # pitch and yaw, in degrees
    spread: float = 4  # of those
    shift: tuple[float, float, float] = (0, 0, 0)  # millimetres


ACTIVITIES = {
    "screen": Activity(0.5, 25),
    "keyboard": Activity(0.18, 3, (16, 0), 5),
    "papers": Activity(0.13, 6, (20, 22), 7, (40, 25, -20)),
    "colleague": Activity(0.08, 4, (0, 42), 8, (20, 0, 20)),
    "drink": Activity(0.03, 3, (-12, 0)),
    "lean back": Activity(0.045, 15, (-6, 0), 5, (0, 15, 180)),
    "passer-by": Activity(0.027, 15),
    "out of view": Activity(0.008, 3, (25, 40), 5, (420, 250, 0)),  # as for a drawer
}
CHANCES = [activity.chance for activity in ACTIVITIES.values()]


class Spell(NamedTuple):
    """One stretch of one activity."""

    name: str
    start: float
    end: float
    moving_seconds: float
    offset: Array  # pitch, yaw and roll, then the shift


class Routine:
    """A person's spells, one after another, from the screen on. Time must not go back.

    A `script` names the first activities, which then last `SCRIPTED_SECONDS` each.
    """

    def __init__(self, rng: np.random.Generator, script: Sequence[str] = ()) -> None:
        self._rng, self._script = rng, list(script)
        self._before = np.zeros(6)
        self._heeds = False
        self.spell = Spell("screen", 0, SCRIPTED_SECONDS if script else rng.uniform(5, 25), 1, np.zeros(6))
        self._gaze_until, self._gaze = 0.0, np.zeros(3)

    def at(self, now: float) -> Spell:
        while now >= self.spell.end:
            name = "screen" if self._heeds else str(self._rng.choice(list(ACTIVITIES), p=CHANCES))
            self._before, self._heeds = self._offset(self.spell.end), False
            self.spell = self._draw(self._script[0] if self._script else name, self.spell.end)
            if self._script:
                self.spell = self.spell._replace(end=self.spell.start + SCRIPTED_SECONDS)
                del self._script[0]
        return self.spell

    def heed(self, now: float) -> float:
        """Notices a warning. Returns when the head turns back to the screen."""
        self.spell = self.at(now)._replace(end=now + NOTICE_SECONDS * self._rng.lognormal(0, 0.4))
        self._heeds = True
        return self.spell.end

    def posture(self, now: float, seated: Posture) -> Posture:
        self.at(now)
        if now >= self._gaze_until:
            self._gaze_until = now + self._rng.exponential(FIXATION_SECONDS)
            self._gaze = self._rng.normal(0, GAZE_SPREAD_MM)
        turn, shift = np.split(self._offset(now), 2)
        pitch, yaw, _ = np.radians(1.3 * turn).clip(-1.2, 1.2)
        aside = seated.position[2] * np.array([-np.tan(yaw), np.tan(pitch), 0])
        return replace(
            seated,
            position=seated.position + shift,
            turn=seated.turn + turn,
            looking_at=seated.looking_at + aside + self._gaze,
        )

    def add_props(self, now: float, picture: Image, posture: Posture, backdrop: Image) -> None:
        """A mug before the face, or somebody who walks past behind it."""
        spell, since = self.spell, now - self.spell.start
        colour = np.random.default_rng(int(spell.start * 1000)).uniform(20, 235, 3)
        if spell.name == "drink":
            low = 300 * (1 - min(since / spell.moving_seconds, (spell.end - now) / spell.moving_seconds, 1))
            corners = project(posture.position + MUG_MM + np.array([0, low, 0])).astype(int)
            top, bottom = corners.tolist()
            cv2.rectangle(picture, top, bottom, colour.tolist(), cv2.FILLED)
        if spell.name == "passer-by" and since < PASSING_SECONDS:
            left = round((WIDTH + 130) * since / PASSING_SECONDS) - 130
            strip = np.s_[20:, max(left, 0) : left + 130]
            picture[strip][(picture[strip] == backdrop[0][strip[1]]).all(axis=2)] = colour

    def _draw(self, name: str, start: float) -> Spell:
        activity, side = ACTIVITIES[name], self._rng.choice((-1, 1))
        turn = self._rng.normal((activity.turn[0], side * activity.turn[1], 0), (*[activity.spread] * 2, 2))
        shift = self._rng.normal(np.multiply(activity.shift, (-side, 1, 1)), (12, 6, 20))
        moving = self._rng.uniform(*MOVING_SECONDS)
        end = start + moving + activity.seconds * self._rng.lognormal(0, 0.8)
        return Spell(name, start, end, moving, np.concatenate([turn, shift]))

    def _offset(self, now: float) -> Array:
        share = eased((now - self.spell.start) / self.spell.moving_seconds)
        return self._before + share * (self.spell.offset - self._before)


def eased(share: float) -> float:
    """Of the way, at that share of a movement's time."""
    share = min(max(share, 0), 1)
    return share * share * (3 - 2 * share)
