"""The victim, animated live on a tablet that fills the camera's view."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

import cv2
import numpy as np

from gazekey.common.arrays import Image
from gazekey_attacks.attack import Attack, Signal, Span
from gazekey_attacks.context import AttackContext
from gazekey_sim.actors import Setting
from gazekey_sim.faces.render import around_head
from gazekey_sim.people.habits import ATTENTIVE
from gazekey_sim.people.person import Person
from gazekey_sim.scenario_file import Between
from gazekey_sim.signal_visit import SignalVisit
from gazekey_sim.video.room_light import GAMMA, Glow
from gazekey_sim.video.webcam import Scene

LEVELS = (np.arange(256)[:, None, None] / 255) ** GAMMA
CATCHING_UP_SECONDS = 0.016  # one refresh of the tablet


@dataclass(frozen=True)
class Puppet(Attack):
    """A perfect rendering of the victim, in depth, that copies the attacker's eyes and head after a delay.

    `relit` adds the screen's light to it, as late as all else. `gloss` is the screen's own reflection in
    the tablet's glass, which is not late at all, as a share of the tablet's white. One that `catches_up`
    makes up at once for the light that it missed, so that only each step's foot is lacking.
    """

    search_ranges: ClassVar[Mapping[str, Span]] = {
        "delay_seconds": Span(0.005, 0.2, log=True),
        "gloss": Span(0, 0.01),
    }

    delay_seconds: Annotated[float, Between(0, 2)] = 0.1
    relit: bool = True
    gloss: Annotated[float, Between(0, 1)] = 0.0
    catches_up: bool = False

    def scene(self, plot: AttackContext, setting: Setting) -> Scene:
        screen, light = setting.screen, setting.sitting.light
        traits = replace(plot.traits(plot.stranger), glasses=plot.traits(plot.victim.person).glasses)
        relayed = screen.relayed(self.delay_seconds)
        body = Person(relayed, traits, setting.sitting, plot.rng)
        renderer = plot.renderer(setting, plot.victim.person)
        head = around_head(setting.sitting.position)  # a veil over the wall too would triple the cost

        def shown() -> Image:
            posture, true_glow = body.posture(), screen.glow(light.shutter_seconds)
            if self.catches_up and relayed.tint_at(screen.now - CATCHING_UP_SECONDS) == screen.tint_at(
                screen.now
            ):
                posture = replace(posture, glow=true_glow)
            picture = renderer.draw(posture if self.relit else replace(posture, glow=Glow()))
            veiled = (LEVELS + self.gloss * true_glow.colour) ** (1 / GAMMA)
            picture[head] = cv2.LUT(picture[head], (255 * veiled).round().clip(0, 255).astype(np.uint8))
            return picture

        return shown

    def signal(self, plot: AttackContext, visit: SignalVisit) -> Signal:
        own = plot.traits(plot.stranger)
        late = replace(own, reaction_seconds=own.reaction_seconds + self.delay_seconds)
        return Signal(visit.seat(late, ATTENTIVE))
