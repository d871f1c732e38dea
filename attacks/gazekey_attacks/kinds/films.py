"""Pictures of the victim at work, which are meant to keep a watched session open."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

import cv2
import numpy as np
import simpy

from gazekey.common.arrays import Array, Image
from gazekey_attacks.attack import Attack
from gazekey_attacks.context import AttackContext
from gazekey_sim.actors import Setting
from gazekey_sim.faces.relief import HEIGHT, WIDTH
from gazekey_sim.people.at_work import Routine
from gazekey_sim.people.person import Person
from gazekey_sim.scenario_file import Between
from gazekey_sim.video.room_light import GAMMA, Light
from gazekey_sim.video.screen import Screen
from gazekey_sim.video.webcam import Scene

LEVELS = (np.arange(256)[:, None, None] / 255) ** GAMMA
MISMATCH = 0.08  # of the tablet's brightness against the room's, in logarithms; assumed
OFF_CENTRE_PIXELS = 15


@dataclass(frozen=True)
class Film(Attack):
    """A long film of the victim at work, on a tablet that stands so close that it fills the camera's view.

    One from the same `room` has this desk's wall and light. `gloss` is the screen's reflection in the glass,
    as a share of the tablet's white.
    """

    blind = True

    room: Literal["other", "same"] = "other"
    gloss: Annotated[float, Between(0, 1)] = 0.02

    def scene(self, plot: AttackContext, setting: Setting) -> Scene:
        victim, screen, rng = plot.victim.person, setting.screen, plot.rng
        light = setting.sitting.light if self.room == "same" else Light.indoors(rng)
        filmed = replace(
            setting, screen=Screen(simpy.Environment()), sitting=replace(setting.sitting, light=light)
        )
        body, routine = Person(filmed.screen, plot.traits(victim), filmed.sitting, rng), Routine(rng)
        renderer, gain = plot.renderer(filmed, victim), rng.lognormal(0, MISMATCH) ** GAMMA
        move = np.column_stack([np.eye(2), rng.normal(0, OFF_CENTRE_PIXELS, 2).round()])

        def shown() -> Image:
            if screen.now > filmed.screen.now:
                filmed.screen.env.run(screen.now)
            picture = renderer.draw(routine.posture(screen.now, body.posture()))
            mirrored = self.gloss * screen.glow(light.shutter_seconds).colour
            return cv2.LUT(_moved(picture, move), _table(gain * LEVELS + mirrored))

        return shown


@dataclass(frozen=True)
class Frozen(Attack):
    """The camera's stream is stuck at a frame of the victim. With `noise`, each copy has noise of its own."""

    blind = True

    noise: bool = False

    def scene(self, plot: AttackContext, setting: Setting) -> Scene:
        still = plot.seat(replace(setting, screen=Screen(simpy.Environment())), plot.victim.person)()
        return lambda: still


def _moved(picture: Image, move: Array) -> Image:
    return cv2.warpAffine(
        picture, move, (WIDTH, HEIGHT), flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE
    )


def _table(linear: Array) -> Image:
    return np.asarray((255 * linear ** (1 / GAMMA)).round().clip(0, 255).astype(np.uint8))
