"""How people fall short before a webcam, when nobody holds them to the task as in a laboratory."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Habits:
    """The defaults are of somebody who takes pains, as an attacker would."""

    miss_chance: float = 0.0  # that the eyes never go to a dot
    leave_chance: float = 0.0  # that they glance away from it
    aim_deg: float = 0.0  # how much further from a dot they rest, on each axis
    droop_mm: float = 0.0  # of the upper lids, on an average day
    smiling_share: float = 0.0  # of the time
    fidgeting: float = 0.0  # 1 is typical

    @classmethod
    def of(cls, person: int) -> "Habits":
        """The spreads are set so that rendered stills err like real ones: see docs/results.md."""
        rng = np.random.default_rng([person, 5])
        return cls(
            miss_chance=rng.beta(1, 99),
            leave_chance=rng.beta(1.5, 30),
            droop_mm=rng.uniform(0.3, 2.5),
            smiling_share=rng.beta(0.5, 3),
            fidgeting=rng.lognormal(0, 0.4),
            aim_deg=rng.lognormal(0, 0.35),
        )


ATTENTIVE = Habits()
