"""A desk over time: who sits there doing what, in which light, before which tracker."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import simpy

from gazekey.common.arrays import Array
from gazekey.common.errors import BadInputError
from gazekey.recordings.recording import Recording
from gazekey_sim.eyes import Eyes
from gazekey_sim.lighting import Lighting
from gazekey_sim.people.pupil import Pupil
from gazekey_sim.people.saccade import pairs
from gazekey_sim.people.tasks import TASKS, Display
from gazekey_sim.people.wander import Wander
from gazekey_sim.scenario_file import suggest
from gazekey_sim.tracker import Tracker, Tracking
from gazekey_sim.traits import Traits

BLOCK_SECONDS = 10.0
DRIFT_SECONDS, DRIFT_SMOOTHING = 0.5, 0.003
IDLE_BRIGHTNESS = 0.5
LIGHT_SENSOR_HZ = 5
LIGHT_SENSOR_NOISE = 0.02
OFFICE, REMOTE_TRACKER = Lighting(), Tracker()
WORK = {"reading": 0.3, "browsing": 0.3, "typing": 0.3, "slideshow": 0.1}


@dataclass(frozen=True)
class Stint:
    """One person at one task. Without traits, the seat is empty."""

    traits: Traits | None
    task: str = "reading"
    seconds: float = 60.0

    def __post_init__(self) -> None:
        if self.task not in TASKS:
            raise BadInputError(f"There is no task {self.task!r}. {suggest(self.task, TASKS)}")
        if not 0 < self.seconds < math.inf:
            raise BadInputError(f"A stint cannot last {self.seconds} seconds.")


@dataclass(frozen=True)
class World:
    """Stints follow each other from time 0, so a takeover is a stint with other traits."""

    stints: Sequence[Stint]
    lighting: Lighting = OFFICE
    tracker: Tracker = REMOTE_TRACKER
    seed: int | Sequence[int] = 0
    owner: Traits | None = None  # whom the tracker is calibrated for; by default the first to sit

    def record(self) -> Recording:
        if not (blocks := list(self.stream())):
            raise BadInputError("The stints are too short for a single sample.")
        return joined(blocks)

    def stream(self) -> Iterator[Recording]:
        """The recording in blocks of ten seconds at most, each made when it is asked for."""
        rng, rate = np.random.default_rng(self.seed), self.tracker.rate_hz
        owner, start = self.owner, 0.0
        seat: _Seat | None = None
        display = Display()
        for stint in self.stints:
            env = simpy.Environment(start)  # ends with the stint, and its processes with it
            eyes = None
            if stint.traits:
                owner = owner or stint.traits
                if not seat or seat.face != stint.traits.face:
                    seat = _Seat(self, stint.traits, owner, rng)
                eyes = Eyes(env, stint.traits, rng, seat.place)
                env.process(TASKS[stint.task](eyes, display))
            else:
                seat = None
                display.show(start, IDLE_BRIGHTNESS)
            first, last = (math.ceil(each * rate - 1e-6) for each in (start, start + stint.seconds))
            for row in range(first, last, size := round(BLOCK_SECONDS * rate)):
                time = np.arange(row, min(row + size, last)) / rate
                env.run(time[-1] + 0.5 / rate)
                nothing = np.full((len(time), self.tracker.eyes, 2), np.nan)
                unseen: tuple[Array, Array] = nothing, nothing[..., 0].copy()
                seen = seat.watch(eyes, display, time) if seat and eyes else unseen
                yield self._block(time, *seen, display, rng)
            start += stint.seconds

    def _block(
        self, time: Array, gaze: Array, pupil: Array, display: Display, rng: np.random.Generator
    ) -> Recording:
        content, dot = display.at(time)
        has_dots = any(stint.task == "dots" for stint in self.stints)
        block = Recording(
            time,
            gaze,
            pupil=None if self.tracker.pupil == "none" else pupil,
            pupil_in_mm=self.tracker.pupil == "mm",
            target=pairs(dot) if has_dots else None,
        )
        if not self.tracker.records_light:
            return block
        readings, which = np.unique(np.floor(time * LIGHT_SENSOR_HZ), return_inverse=True)
        lux = self.lighting.at_sensor(readings / LIGHT_SENSOR_HZ)
        lux *= rng.lognormal(0, LIGHT_SENSOR_NOISE, len(lux))
        brightness = self.lighting.screen_brightness(time, content)
        return replace(block, screen_brightness=brightness, ambient_lux=lux[which])


class _Seat:
    """What carries on from task to task while one person stays seated."""

    def __init__(self, world: World, sitter: Traits, owner: Traits, rng: np.random.Generator) -> None:
        self.face, self.place = sitter.face, 0j
        self._lighting = world.lighting
        self._pupil = Pupil(rng)
        self._tracking = Tracking(world.tracker, sitter, owner, rng)
        self._drift = Wander(DRIFT_SECONDS, world.tracker.rate_hz, 4, rng, DRIFT_SMOOTHING)

    def watch(self, eyes: Eyes, display: Display, time: Array) -> tuple[Array, Array]:
        gaze, closure = eyes.trace(time)
        self.place = complex(gaze[-1])
        drift = eyes.traits.drift_deg * self._drift.take(len(time)).reshape(-1, 2, 2)
        both = pairs(gaze)[:, None] + drift
        pupil = self._pupil.follow(
            time, eyes.traits, lambda at: self._lighting.at_eyes(at, display.at(at)[0])
        )
        return self._tracking.measure(time, both, closure, pupil)


def joined(blocks: Sequence[Recording]) -> Recording:
    names = [field.name for field in fields(Recording) if np.ndim(getattr(blocks[0], field.name))]
    columns: dict[str, Any] = {name: np.concatenate([getattr(b, name) for b in blocks]) for name in names}
    return replace(blocks[0], **columns)


def record(
    person: int,
    day: int = 0,
    task: str = "reading",
    seconds: float = 60.0,
    *,
    lighting: Lighting = OFFICE,
    tracker: Tracker = REMOTE_TRACKER,
    sitting: int = 0,
    seed: int = 0,
) -> Recording:
    stint = Stint(Traits.of(person, day, sitting), task, seconds)
    return World([stint], lighting, tracker, [seed, person, day, sitting, [*TASKS].index(task)]).record()


def working_day(traits: Traits, rng: np.random.Generator, hours: float = 8.0) -> list[Stint]:
    """Tasks of some minutes, a break about once an hour, and fatigue that grows with the hours."""
    stints, now, end = list[Stint](), 0.0, 3600 * hours
    while now < end:
        away = bool(stints and stints[-1].traits) and rng.random() < 0.15
        sitter = None if away else traits.varied(rng, "sittings").tired(min(now / (12 * 3600), 1))
        task = str(rng.choice([*WORK], p=[*WORK.values()]))
        stints.append(Stint(sitter, task, min(round(480 * rng.lognormal(0, 0.6)) + 1, end - now)))
        now += stints[-1].seconds
    return stints
