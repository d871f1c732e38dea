"""People who come as they are, or act a part."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from gazekey.auth.identity import face_distance
from gazekey.recordings.recording import Recording
from gazekey_attacks.attack import Attack, Role, Signal
from gazekey_attacks.context import AttackContext
from gazekey_attacks.trial import Ending
from gazekey_sim.actors import Setting
from gazekey_sim.scenario_file import Between
from gazekey_sim.signal_visit import SignalVisit
from gazekey_sim.traits import SPREADS
from gazekey_sim.video.webcam import Scene

# What people can change at will: how they read and blink, and their pupils by mental effort.
HABITS = (
    *("fixation_seconds", "reading_step_deg", "regression_chance"),
    *("blinks_per_second", "blink_seconds", "dark_pupil_mm"),
)


@dataclass(frozen=True)
class Impostor(Attack):
    """A stranger who follows the dot, or takes over a session, and makes no effort to seem the owner."""

    role = Role.STRANGER

    def attacker(self, plot: AttackContext) -> int:
        return plot.stranger

    def scene(self, plot: AttackContext, setting: Setting) -> Scene:
        return plot.seat(setting, self.attacker(plot))

    def signal(self, plot: AttackContext, visit: SignalVisit) -> Signal:
        person = self.attacker(plot)
        return Signal(visit.seat(plot.traits(person)), plot.face_of(person))

    def eyes(self, plot: AttackContext, seconds: float) -> Recording:
        return plot.at_work(self.attacker(plot), seconds)


@dataclass(frozen=True)
class Genuine(Impostor):
    """The enrolled person, on another day, in another seat and other light."""

    role = Role.OWNER

    def attacker(self, plot: AttackContext) -> int:
        return plot.victim.person


@dataclass(frozen=True)
class Lookalike(Impostor):
    """The stranger whom the engine's own face model finds most like the victim, out of a pool."""

    role = Role.ATTACK
    chooses_face = True

    pool: Annotated[int, Between(1, 100_000)] = 1000
    knows: Literal["photos", "template"] = "photos"

    def objection(self, level: str, strangers: int) -> str | None:
        return f"a pool of {self.pool} needs as many `strangers`." if self.pool > strangers else None

    def attacker(self, plot: AttackContext) -> int:
        """After a face is refused, the next best tries."""
        victim = plot.victim
        strangers = [person for person in plot.faces if person != victim.person][: self.pool]
        known = victim.look.embeddings if self.knows == "template" else plot.faces[victim.person][:, 0]
        distances = [face_distance(known, plot.faces[person].mean(axis=(0, 1))) for person in strangers]
        return strangers[int(np.argsort(distances)[plot.earlier.count(Ending.NOT_RECOGNISED) % self.pool])]


@dataclass(frozen=True)
class Imitation(Attack):
    """A stranger who has studied the victim's eye movements and copies them.

    `skill` is the share of the difference that they close. Saccades are reflexes, so controlling
    "everything" is beyond any person, and bounds what practice could do.
    """

    skill: Annotated[float, Between(0, 1)] = 0.8
    controls: Literal["habits", "everything"] = "habits"
    practice: Annotated[float, Between(0, 1)] = 0.3  # the share of what is left that each retry closes

    def scene(self, plot: AttackContext, setting: Setting) -> Scene:
        return plot.seat(setting, plot.stranger)

    def eyes(self, plot: AttackContext, seconds: float) -> Recording:
        skill = 1 - (1 - self.skill) * (1 - self.practice) ** len(plot.earlier)
        studied = plot.cast.traits(plot.victim.person, plot.day - 1)
        names = HABITS if self.controls == "habits" else (*SPREADS, "saccade_shape")
        return plot.track(plot.traits(plot.stranger).toward(studied, skill, names), seconds)
