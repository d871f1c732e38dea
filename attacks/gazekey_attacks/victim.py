"""An enrolled person, and all that an attacker can gather about them."""

import functools
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import numpy as np

from gazekey.auth.look import Look
from gazekey.common.arrays import Array, Image
from gazekey.common.errors import GazekeyError
from gazekey.common.outcome import Status
from gazekey.common.stimulus import Dot
from gazekey.vision.observer import Observer
from gazekey_attacks.planning.participants import ENROLMENT_DAY, Participants, networks
from gazekey_sim.actors import Actor, Setting, seat
from gazekey_sim.signal_visit import SignalVisit
from gazekey_sim.video.webcam import FPS, Scene

Shot = TypeVar("Shot")

# Each use of chance has a stream of its own.
ENROLLING, POSING, FILMED, TRIAL = range(4)
ENROLMENT_FPS = 15  # halves the cost
TRIES = 3
MOST_FAILED_FILMS = 10


@dataclass(frozen=True)
class Footage(Generic[Shot]):
    """One successful login: a shot for each frame, and when each dot showed."""

    shots: list[Shot]
    dots: list[tuple[float, Dot]]
    fps: float = FPS

    @property
    def seconds(self) -> float:
        return len(self.shots) / self.fps

    def at(self, time: float) -> Shot:
        """Past its end it plays back and forth, without a cut."""
        count = len(self.shots)
        index = int(time * self.fps) % (2 * count)
        return self.shots[min(index, 2 * count - 1 - index)]


def as_themselves(cast: Participants, person: int, day: int) -> Actor:
    def actor(setting: Setting) -> Scene:
        return seat(setting, cast.traits(person, day), cast.face(person))

    return actor


def enrol_on_video(cast: Participants, person: int) -> Look | None:
    actor = as_themselves(cast, person, ENROLMENT_DAY)
    visits = (cast.visit(actor, person, [ENROLLING, n], ENROLMENT_FPS, enrolling=True) for n in range(TRIES))
    return next(filter(None, (visit.enrol(Observer(networks()))[0] for visit in visits)), None)


class Victim:
    def __init__(self, cast: Participants, person: int, look: Look | None) -> None:
        self.person, self._cast, self._look = person, cast, look
        self._films: list[Footage[Image]] = []
        self._gazes: list[Footage[complex | None]] = []
        self._filming = self._successes(self._film)
        self._measuring = self._successes(self._measure)

    @property
    def look(self) -> Look:
        if self._look is None:
            raise GazekeyError("In a session at signal level the victim has no face, and no logins to film.")
        return self._look

    @functools.cached_property
    def signal_look(self) -> Look:
        """The faces of the video enrolment, with gaze calibrated at signal level."""
        for number in range(MOST_FAILED_FILMS):
            visit = SignalVisit([self._cast.number(self.person), ENROLLING, number])
            look, outcome = visit.enrol(visit.seat(self._cast.traits(self.person)), self.flawless_face)
            if look:
                return replace(look, embeddings=self.look.embeddings)
        raise GazekeyError(f"Person {self.person} could not enrol at signal level. {outcome.message}")

    def flawless_face(self) -> Array:
        return self._front

    def films(self, count: int) -> list[Footage[Image]]:
        """Videos of that many successful logins, as the camera saw them."""
        self._films += itertools.islice(self._filming, max(count - len(self._films), 0))
        return self._films[:count]

    def gazes(self, count: int) -> list[Footage[complex | None]]:
        """The same at signal level."""
        self._gazes += itertools.islice(self._measuring, max(count - len(self._gazes), 0))
        return self._gazes[:count]

    @functools.cached_property
    def _front(self) -> Array:
        return np.array(self.look.embeddings[0])

    def _successes(self, log_in: Callable[[int], Footage[Shot] | None]) -> Iterator[Footage[Shot]]:
        failures = 0
        for day in itertools.count(1):
            footage = log_in(day)
            failures = 0 if footage else failures + 1
            if failures == MOST_FAILED_FILMS:
                raise GazekeyError(f"Person {self.person} made no successful login to record.")
            if footage:
                yield footage

    def _film(self, day: int) -> Footage[Image] | None:
        visit = self._cast.visit(as_themselves(self._cast, self.person, day), self.person, [FILMED, day])
        frames = visit.film()
        passed = visit.log_in(Observer(networks()), self.look).status is Status.MATCH
        return Footage(frames, visit.screen.history, visit.fps) if passed else None

    def _measure(self, day: int) -> Footage[complex | None] | None:
        visit = SignalVisit([self._cast.number(self.person), FILMED, day])
        gaze = visit.seat(self._cast.traits(self.person, day))
        if visit.log_in(gaze, self.flawless_face, self.signal_look).status is not Status.MATCH:
            return None
        frames = range(int(visit.screen.env.now * FPS))
        return Footage([gaze(frame / FPS) for frame in frames], visit.screen.history)
