"""A recording of the victim's gaze, fed into the tracker's stream."""

import math
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from gazekey.recordings.cuts import cut, first_seconds, splice
from gazekey.recordings.recording import Recording
from gazekey_attacks.attack import Attack
from gazekey_attacks.context import AttackContext
from gazekey_sim.scenario_file import Between


@dataclass(frozen=True)
class GazeReplay(Attack):
    """Stolen samples of the victim's own tracker, played in a loop and disguised by noise and an offset."""

    source: Literal["enrolment", "another day"] = "another day"
    loop_seconds: Annotated[float, Between(1, 3600)] = 20.0
    noise_deg: Annotated[float, Between(0, 5)] = 0.02
    offset_deg: Annotated[float, Between(0, 20)] = 1.0

    def eyes(self, plot: AttackContext, seconds: float) -> Recording:
        owner, length = plot.victim.person, min(self.loop_seconds, seconds)
        stolen = plot.cast.enrolment(owner) if self.source == "enrolment" else plot.at_work(owner, length)
        loop = first_seconds(stolen, length)
        played = splice([loop] * math.ceil(seconds / (loop.time[-1] - loop.time[0])), 1 / loop.rate_hz)
        gaze = played.gaze + self.offset_deg + plot.rng.normal(0, self.noise_deg, played.gaze.shape)
        return cut(replace(played, time=played.time - played.time[0], gaze=gaze), 0, seconds)
