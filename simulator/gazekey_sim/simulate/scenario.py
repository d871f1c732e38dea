"""What `gazekey simulate` is asked to make. The fields are the keys of a scenario file."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

import numpy as np

from gazekey.common.errors import BadInputError
from gazekey_sim.lighting import Lighting
from gazekey_sim.people.tasks import TaskName
from gazekey_sim.scenario_file import Between, Share, load
from gazekey_sim.tracker import Tracker
from gazekey_sim.traits import TYPICAL_AGE, Traits
from gazekey_sim.video.webcam import FPS
from gazekey_sim.video.webcam_model import WebcamModel

Age: TypeAlias = Annotated[float, Between(10, 100)]
Seconds: TypeAlias = Annotated[float, Between(1, 86_400)]

BUILT_IN = Path(__file__).with_name("scenarios")
MOST_SAMPLES, MOST_FRAMES, MOST_RECORDINGS = 200_000_000, 200_000, 20_000


@dataclass(frozen=True)
class Video:
    """One clip of following the dot, for each sitting."""

    seconds: Annotated[float, Between(1, 600)] = 5.0
    fps: Annotated[float, Between(5, 120)] = FPS
    light_level: Annotated[float, Between(0.05, 2)] | None = None  # by default, chance
    webcam: WebcamModel = field(default_factory=WebcamModel)
    portraits: tuple[Path, ...] = ()  # the first people's faces


@dataclass(frozen=True)
class Scenario:
    seed: Annotated[int, Between(0, 2**63)] = 0
    people: Annotated[int, Between(1, 10_000)] = 4
    first_person: Annotated[int, Between(0, 10**9)] = 0
    ages: tuple[Age, Age] = (TYPICAL_AGE, TYPICAL_AGE)
    glasses: Share = 0.0
    fatigue: Share = 0.0
    days: Annotated[int, Between(1, 365)] = 2
    sittings: Annotated[int, Between(1, 24)] = 1  # a day
    tasks: Annotated[tuple[Literal[TaskName, "work"], ...], Between(1, 6)] = ("reading",)
    seconds: Seconds = 60.0  # of each task
    takeover_seconds: Seconds | None = None  # from the second day on
    tracker: Tracker = field(default_factory=Tracker)
    lighting: Lighting = field(default_factory=Lighting)
    video: Video | None = None

    def __post_init__(self) -> None:
        if len(set(self.tasks)) < len(self.tasks):
            raise BadInputError("tasks names one task twice.")
        if self.ages[0] > self.ages[1]:
            raise BadInputError("ages must give the youngest first.")
        if self.takeover_seconds and (self.takeover_seconds >= self.seconds or self.days < 2):
            raise BadInputError("takeover_seconds must be less than seconds, and days at least 2.")
        if self.video and len(self.video.portraits) > self.people:
            raise BadInputError("video.portraits lists more portraits than there are people.")
        visits = self.people * self.days * self.sittings
        for what, count, most in (
            ("recordings", visits * len(self.tasks), MOST_RECORDINGS),
            ("samples", visits * len(self.tasks) * self.seconds * self.tracker.rate_hz, MOST_SAMPLES),
            ("frames", visits * self.video.seconds * self.video.fps if self.video else 0, MOST_FRAMES),
        ):
            if count > most:
                raise BadInputError(
                    f"that is {count:,.0f} {what}, over the limit of {most:,}. Lower people, days or seconds."
                )

    def traits(self, person: int, day: int, sitting: int) -> Traits:
        age, glasses = np.random.default_rng([person, 4]).random(2).tolist()
        aged = Traits.of(person, day, sitting).aged(self.ages[0] + age * (self.ages[1] - self.ages[0]))
        return replace(aged.tired(self.fatigue), glasses=glasses < self.glasses)


def load_scenario(name: str, seed: int | None = None) -> Scenario:
    scenario = load(Scenario, name, BUILT_IN)
    return scenario if seed is None else replace(scenario, seed=seed)
