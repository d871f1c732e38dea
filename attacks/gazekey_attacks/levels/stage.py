"""What every level offers."""

import contextlib
from abc import abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gazekey_attacks.context import AttackContext
from gazekey_attacks.planning.plan import Campaign, Case
from gazekey_attacks.trial import Result, Trace
from gazekey_attacks.victim import Victim
from gazekey_sim.traits import Sitting

DIM_BELOW, FAR_BEYOND_MM = 0.75, 560


class Played(NamedTuple):
    result: Result
    conditions: dict[str, str]
    trace: Callable[[], Trace]  # drawn only for an attempt that is shown


class Stage(contextlib.ExitStack):
    """One case against one victim. Enter it, then play its attempts."""

    def __init__(self, campaign: Campaign, case: Case, victim: Victim) -> None:
        super().__init__()
        self.campaign, self.case, self.victim = campaign, case, victim

    @abstractmethod
    def play(self, plot: AttackContext, secret: np.random.Generator) -> Played:
        """`secret` is the engine's chance and the world's, which the attack never sees."""


def distance(millimetres: float) -> dict[str, str]:
    return {"distance": "far" if millimetres > FAR_BEYOND_MM else "near"}


def room(sitting: Sitting) -> dict[str, str]:
    return {"light": "dim" if sitting.light.level < DIM_BELOW else "bright"} | distance(sitting.position[2])
