"""Enrolments and logins without pictures: gaze, with a webcam's errors, goes straight to the engine."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, TypeAlias

import numpy as np
import simpy

from gazekey.auth.challenge.calibration import PERSONAL
from gazekey.auth.challenge.freshness import choose_with
from gazekey.auth.enrolment import Enrolment
from gazekey.auth.login import Login
from gazekey.auth.look import Look
from gazekey.auth.policy import STANDARD, Display, Policy
from gazekey.auth.procedure import Procedure
from gazekey.common.arrays import Array
from gazekey.common.outcome import Outcome
from gazekey.common.sample import Need, Sample
from gazekey.common.stimulus import Area, Dot
from gazekey_sim.eyes import SHUT_AT_CLOSURE, Eyes
from gazekey_sim.people.habits import Habits
from gazekey_sim.scenario_file import Between
from gazekey_sim.traits import Traits
from gazekey_sim.video.screen import BEZEL_MM, FOURTEEN_INCH, Screen
from gazekey_sim.video.webcam import FPS
from gazekey_sim.video.webcam_model import DELAY

# Where the eyes point at a time, in complex degrees from the screen's centre. None while they are shut.
Gaze: TypeAlias = Callable[[float], complex | None]
Degrees: TypeAlias = tuple[Annotated[float, Between(0, 30)], Annotated[float, Between(0, 30)]]

DISTANCES_MM = (470, 650)
FRAMES_DRAWN_AT_ONCE = 64
_FACING = np.zeros(2)
_TO_FEATURES = np.linalg.pinv(PERSONAL.weights)


@dataclass(frozen=True)
class GazeNoise:
    """A webcam's errors in degrees, across and up. The defaults are set to those of real stills."""

    jitter: Degrees = (0.6, 0.8)  # new in each frame
    wander: Degrees = (1.3, 1.3)  # follows the head and the lids
    wander_seconds: Annotated[float, Between(0.01, 100)] = 0.5
    offset: Degrees = (2.5, 3.0)  # of a sitting
    gain_error: Degrees = (0.06, 0.1)  # of a sitting: the spread of its logarithm
    spread: Annotated[float, Between(0, 2)] = 0.3  # of the logarithm of jitter and wander, between sittings
    people_spread: Annotated[float, Between(0, 2)] = 0.3  # the same, between people
    glasses: Annotated[float, Between(1, 10)] = 1.9  # they multiply jitter and wander by this
    glasses_gain: Annotated[float, Between(1, 10)] = 3.5  # and the gain's error by this

    def on(self, traits: Traits) -> "GazeNoise":
        """The errors on this person's eyes."""
        own = math.exp(self.people_spread * np.random.default_rng([traits.face, 6]).normal())
        noise, gain = (own * self.glasses, self.glasses_gain) if traits.glasses else (own, 1)
        return replace(
            self,
            jitter=_times(self.jitter, noise),
            wander=_times(self.wander, noise),
            gain_error=_times(self.gain_error, gain),
        )


WEBCAM_NOISE = GazeNoise()


class SignalVisit:
    """One sitting. The seed gives the seat, the errors and the targets. Use it for one procedure."""

    def __init__(
        self,
        seed: int | Sequence[int],
        *,
        area: Area = FOURTEEN_INCH,
        noise: GazeNoise = WEBCAM_NOISE,
        fps: float = FPS,
    ) -> None:
        self.rng = np.random.default_rng(seed)
        self.screen = Screen(simpy.Environment(), area)
        self.distance_mm = self.rng.uniform(*DISTANCES_MM)
        self.samples: list[Sample] = []  # that the engine was given
        self._camera_noise, self._noise, self._interval = noise, noise, 1 / fps

    def degrees(self, dot: Dot) -> complex:
        return self.screen.degrees(dot, self.distance_mm)

    def seat(self, traits: Traits, habits: Habits | None = None) -> Gaze:
        """A person who follows the dot, by their own habits. Afterwards it replays what the eyes did."""
        self._noise = self._camera_noise.on(traits)
        eyes = Eyes.before(self.screen, self.distance_mm, traits, self.rng, habits or Habits.of(traits.face))
        return lambda time: None if eyes.closure(time) > SHUT_AT_CLOSURE else eyes.gaze(time)

    def enrol(self, gaze: Gaze, face: Callable[[], Array]) -> tuple[Look | None, Outcome]:
        """The head does not turn at this level, so the look holds one pose."""
        enrolment = Enrolment(
            Display(self.screen.area), Policy(checks=()), choose_with(np.random.default_rng(0))
        )
        outcome = self.conduct(enrolment, gaze, face)
        return enrolment.look, outcome

    def log_in(self, gaze: Gaze, face: Callable[[], Array], look: Look, policy: Policy = STANDARD) -> Outcome:
        """`face` gives the embedding that the camera would see whenever the engine asks for one."""
        return self.conduct(self.login(look, policy, self.rng), gaze, face)

    def login(self, look: Look, policy: Policy, rng: np.random.Generator) -> Login:
        """There is no picture at this level, so everybody is spared the liveness checks."""
        return Login([look], Display(self.screen.area), replace(policy, checks=()), choose_with(rng))

    def conduct(self, procedure: Procedure, gaze: Gaze, face: Callable[[], Array]) -> Outcome:
        """As `run_on_camera` does, but frames that the engine would only track are never made."""
        env, errors = self.screen.env, _Errors(self._noise, self.screen.area, self.distance_mm, self.rng)
        now, frame = 0.0, DELAY + self.rng.uniform(0, self._interval)
        while procedure.outcome is None:
            now = min(frame, max(procedure.due, now))
            if now == frame:
                frame += self._interval
                if need := procedure.needs(now):
                    _catch_up(env, now)
                    seen = gaze(now - DELAY)
                    features = None if seen is None else errors.features(seen, now)
                    embedding = face() if seen is not None and Need.FACE in need else None
                    self.samples.append(
                        Sample(now, 1, self.distance_mm, _FACING, gaze_features=features, embedding=embedding)
                    )
                    procedure.see(self.samples[-1])
                elif now < procedure.due:
                    continue
            for event in procedure.advance(now):
                if isinstance(event, Dot):
                    self.screen.show(event, after=now - env.now)
        env.run(now + self._interval)
        return procedure.outcome


def _times(degrees: Degrees, factor: float) -> Degrees:
    return degrees[0] * factor, degrees[1] * factor


def _catch_up(env: simpy.Environment, until: float) -> None:
    """Much quicker than `env.run`, which adds an event of its own and ends by an exception."""
    while env.peek() <= until:
        env.step()


class _Errors:
    def __init__(self, noise: GazeNoise, area: Area, distance_mm: float, rng: np.random.Generator) -> None:
        self._rng, self._seconds = rng, noise.wander_seconds
        scale = rng.lognormal(0, noise.spread)
        self._spreads = scale * np.array([noise.jitter, noise.wander])
        below_camera = math.degrees((area.height_mm / 2 + BEZEL_MM) / distance_mm)
        offset, gain, wander = rng.standard_normal((3, 2)) * (
            noise.offset,
            noise.gain_error,
            self._spreads[1],
        )
        self._offset, self._wander = complex(*offset) - 1j * below_camera, complex(*wander)
        self._gain = np.exp(gain).tolist()
        self._time = 0.0
        self._draws: list[list[complex]] = []

    def features(self, gaze: complex, time: float) -> Array:
        if not self._draws:
            draws = self._rng.standard_normal((FRAMES_DRAWN_AT_ONCE, 2, 2)) * self._spreads
            self._draws = (draws @ (1, 1j)).tolist()
        jitter, push = self._draws.pop()
        memory, self._time = math.exp((self._time - time) / self._seconds), time
        self._wander = memory * self._wander + math.sqrt(1 - memory**2) * push
        error = self._offset + self._wander + jitter
        seen = gaze.real * self._gain[0] + error.real, gaze.imag * self._gain[1] + error.imag
        return np.asarray(np.array(seen).dot(_TO_FEATURES))
