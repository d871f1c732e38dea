"""A campaign's people and sensors. The victims are numbered from 0, and the strangers follow."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from gazekey.common.errors import BadInputError
from gazekey.models.catalogue import default_folder
from gazekey.models.fetch import fetch
from gazekey.models.networks import Networks
from gazekey.recordings.recording import Recording
from gazekey_attacks.planning.recorded import Recorded, joined
from gazekey_sim.actors import Actor
from gazekey_sim.faces.model import Face, shipped_model
from gazekey_sim.faces.portrait import portrait_face
from gazekey_sim.lighting import Lighting
from gazekey_sim.tracker import Tracker
from gazekey_sim.traits import Traits
from gazekey_sim.video.conditions import CONDITIONS
from gazekey_sim.video.webcam import FPS
from gazekey_sim.video.webcam_model import WebcamModel
from gazekey_sim.visit import Visit
from gazekey_sim.world import Stint, World

PEOPLE_PER_SEED = 1_000_000  # so no seed meets those whom the engine was tuned on, or another seed's
AGES = (18, 70)
SHARE_WITH_GLASSES = 0.3
ENROLMENT_DAY = 0
ENROLMENT_SECONDS = {"reading": 60.0, "browsing": 60.0}  # at the tracker


@functools.cache
def networks() -> Networks:
    fetch(default_folder(), allow_copy=True)
    return Networks(default_folder())


@dataclass(frozen=True)
class Participants:
    seed: int
    tracker: Tracker
    lighting: Lighting
    webcam: WebcamModel
    portraits: tuple[Path, ...] = ()  # the first people's faces
    recorded: tuple[Recorded, ...] = ()  # everybody's eyes at the tracker, if they are real
    condition: str = "ordinary"

    def number(self, person: int) -> int:
        """As the simulator knows them."""
        return PEOPLE_PER_SEED * (self.seed + 1) + person

    def traits(self, person: int, day: int = ENROLMENT_DAY, sitting: int = 0) -> Traits:
        return CONDITIONS[self.condition].traits(_traits(self.number(person), day, sitting))

    def face(self, person: int) -> Face:
        own = person < len(self.portraits)
        face = _portrait(self.portraits[person]) if own else _invented_face(self.number(person))
        return CONDITIONS[self.condition].face(face)

    def visit(
        self, actor: Actor, person: int, seed: Sequence[int], fps: float = FPS, *, enrolling: bool = False
    ) -> Visit:
        condition = CONDITIONS[self.condition]
        condition = condition.at_enrolment if enrolling else condition
        return Visit(actor, self.number(person), seed, fps=fps, webcam=self.webcam, condition=condition)

    def enrolment(self, person: int) -> Recording:
        if self.recorded:
            return joined(self.recorded[person].enrolment)
        stints = [Stint(self.traits(person), task, seconds) for task, seconds in ENROLMENT_SECONDS.items()]
        return self.track(stints, person, [0])

    def track(
        self,
        stints: Sequence[Stint],
        owner: int,
        seed: Sequence[int],
        lighting: Lighting | None = None,
        tracker: Tracker | None = None,
    ) -> Recording:
        """At the owner's desk, so with the owner's calibration."""
        if self.recorded:  # the engine would only tell real from simulated
            raise BadInputError("This attack needs simulated eyes, so it cannot go with [recordings].")
        light, sensor = lighting or self.lighting, tracker or self.tracker
        return World(stints, light, sensor, [self.number(owner), *seed], self.traits(owner)).record()


@functools.lru_cache(4096)
def _traits(number: int, day: int, sitting: int) -> Traits:
    rng = np.random.default_rng([number, 11])
    aged = Traits.of(number, day, sitting).aged(round(rng.uniform(*AGES)))
    return replace(aged, glasses=bool(rng.random() < SHARE_WITH_GLASSES))


@functools.lru_cache(8)
def _portrait(file: Path) -> Face:
    return portrait_face(networks(), file)


@functools.lru_cache(8)
def _invented_face(number: int) -> Face:
    """Drawn freely. The simulator's roster keeps its faces apart, which would flatter the engine."""
    model = shipped_model()
    return model.face(model.invent(np.random.default_rng([number, 12])))
