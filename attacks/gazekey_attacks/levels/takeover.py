"""How the owner's place before the camera passes to an attack. All the times are assumed."""

import math
from dataclasses import replace

import numpy as np

from gazekey.common.arrays import Image
from gazekey_attacks.attack import Arrival
from gazekey_attacks.context import AttackContext
from gazekey_sim.actors import Setting
from gazekey_sim.faces.relief import HEIGHT
from gazekey_sim.people.at_work import eased
from gazekey_sim.traits import Sitting
from gazekey_sim.video.webcam import Scene

SEATED_SECONDS = (3.0, 3.25)  # before anything happens, so that the watch knows the owner
LEAVING_SECONDS = (1.2, 2.5)
GAP_SECONDS = (0.5, 3.0)
NO_GAP_SECONDS = (-0.4, 0.4)  # from the owner's first move until the attack begins to rise
RISING_SECONDS = (0.3, 0.9)
AWAY_MM, AWAY_DEG = np.array([600, -250, 150]), np.array([15, -45, 0])


class Takeover:
    """The attack's scene rises from the picture's lower edge and covers it. A `cut` is there at once."""

    def __init__(self, arrival: Arrival, rng: np.random.Generator) -> None:
        self._rng, self._is_cut = rng, arrival == "cut"
        self._leaves_at = rng.uniform(*SEATED_SECONDS) - min(NO_GAP_SECONDS) * (arrival == "no-gap")
        self._leaving, self._rising = rng.uniform(*LEAVING_SECONDS), rng.uniform(*RISING_SECONDS)
        gap, no_gap = self._leaving + rng.uniform(*GAP_SECONDS), rng.uniform(*NO_GAP_SECONDS)
        self.arrives_at = self._leaves_at + {"gap": gap, "no-gap": no_gap, "cut": 0}[arrival]

    def scene(self, plot: AttackContext, setting: Setting, attack: Scene) -> Scene:
        """After a cut the owner is exactly where the attack is. Otherwise each has a seat of their own."""
        seat = (
            setting.sitting if self._is_cut else replace(Sitting.draw(self._rng), light=setting.sitting.light)
        )
        owner, screen, side = plot.victim.person, setting.screen, self._rng.choice((-1, 1))
        body, renderer = plot.body(replace(setting, sitting=seat), owner), plot.renderer(setting, owner)

        def leaving() -> Image:
            posture, gone = body.posture(), eased((screen.now - self._leaves_at) / self._leaving)
            position = posture.position + gone * AWAY_MM * (side, 1, 1)
            return renderer.draw(
                replace(posture, position=position, turn=posture.turn + gone * AWAY_DEG * (1, side, 1))
            )

        def both() -> Image:
            since = screen.now - self.arrives_at
            risen = float(since >= 0) if self._is_cut else eased(since / self._rising)
            if (rows := math.floor(risen * HEIGHT)) == HEIGHT:
                return attack()
            return np.vstack([leaving()[: HEIGHT - rows], attack()[:rows]]) if rows else leaving()

        return both
