"""The victim's face without the victim. The copies are flawless: no frame, glare or moiré."""

import math
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
import simpy

from gazekey_attacks.actors import held
from gazekey_attacks.attack import Attack, Signal
from gazekey_attacks.plot import Plot
from gazekey_sim.actors import Setting
from gazekey_sim.faces.model import PIXELS_PER_MM, grid
from gazekey_sim.scenario_file import Between
from gazekey_sim.screen import Screen
from gazekey_sim.signal_visit import SignalVisit
from gazekey_sim.traits import Traits
from gazekey_sim.webcam import Scene

WAVING_HZ = (0.5, 2.5)
WAVING_DEG = 2.0  # of apparent gaze, for an ordinary hand


@dataclass(frozen=True)
class Photo(Attack):
    """A portrait of the victim, held by hand. A `tremor` above 1 waves it about, in the hope of luck."""

    blind = True

    tremor: Annotated[float, Between(0, 20)] = 1.0

    def scene(self, plot: Plot, setting: Setting) -> Scene:
        portrait = plot.seat(replace(setting, screen=Screen(simpy.Environment())), plot.victim.person)()
        return held(portrait, setting, self.tremor)

    def signal(self, plot: Plot, visit: SignalVisit) -> Signal:
        across, up = (2 * np.pi * plot.rng.uniform(*WAVING_HZ, 2)).tolist()
        reach = WAVING_DEG * self.tremor
        return Signal(lambda time: reach * complex(math.sin(across * time), math.cos(up * time)))


@dataclass(frozen=True)
class Cutout(Attack):
    """A life-size print of the victim, worn as a mask, with the attacker's eyes in two holes."""

    hole_width_mm: Annotated[float, Between(20, 60)] = 30.0
    hole_height_mm: Annotated[float, Between(10, 60)] = 16.0
    relief: Annotated[float, Between(0, 1)] = 0.0  # 0 is flat paper, and 1 a cast of the victim's face

    def scene(self, plot: Plot, setting: Setting) -> Scene:
        printed, own = plot.cast.face(plot.victim.person), plot.cast.face(plot.stranger)
        offsets = grid(PIXELS_PER_MM)[:, :, None] - own.lids.mean(axis=1)
        reach = np.linalg.norm(offsets / (self.hole_width_mm / 2, self.hole_height_mm / 2), axis=-1)
        texture = np.where(reach.min(axis=-1, keepdims=True) < 1, own.texture, printed.texture)
        mask = replace(own, texture=texture, depth=self.relief * printed.depth)
        return plot.cast.seat(setting, _disguised(plot), mask)


@dataclass(frozen=True)
class Puppet(Attack):
    """A live, perfect rendering of the victim that copies the attacker's eyes and head, after a delay."""

    delay_seconds: Annotated[float, Between(0, 2)] = 0.1

    def scene(self, plot: Plot, setting: Setting) -> Scene:
        return plot.cast.seat(setting, self._delayed(plot), plot.cast.face(plot.victim.person))

    def signal(self, plot: Plot, visit: SignalVisit) -> Signal:
        return Signal(visit.seat(self._delayed(plot)))

    def _delayed(self, plot: Plot) -> Traits:
        own = _disguised(plot)
        return replace(own, reaction_seconds=own.reaction_seconds + self.delay_seconds)


def _disguised(plot: Plot) -> Traits:
    return replace(plot.traits(plot.stranger), glasses=plot.traits(plot.victim.person).glasses)
