"""The victim's face on paper. The print is flawless, and its edge is cut to the outline of the head."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Literal

import cv2
import numpy as np
import simpy

from gazekey.common.arrays import Image
from gazekey_attacks.actors import held
from gazekey_attacks.attack import Attack, Signal, Span
from gazekey_attacks.context import AttackContext
from gazekey_sim.actors import Setting
from gazekey_sim.faces.model import PIXELS_PER_MM, to_pixels
from gazekey_sim.faces.render import Posture, Renderer
from gazekey_sim.people.person import Person
from gazekey_sim.scenario_file import Between
from gazekey_sim.signal_visit import SignalVisit
from gazekey_sim.video.screen import Screen
from gazekey_sim.video.webcam import Scene

WAVING_HZ = (0.5, 2.5)
WAVING_DEG = 2.0  # of apparent gaze, for an ordinary hand
SHIFT_MM_PER_DEGREE = 2.0
REFLECTED_DOT_MM = 3


class Sheet:
    """A flat, life-size print of the victim, which the room and the screen light as they would any paper."""

    def __init__(self, plot: AttackContext, setting: Setting) -> None:
        face, self._light = plot.cast.face(plot.victim.person), setting.sitting.light
        renderer = Renderer(face, self._light)
        self.backdrop: Callable[..., Image] = renderer.backdrop
        self.paper = renderer.printed(0 * face.depth, glasses=plot.traits(plot.victim.person).glasses)

    def draw(self, posture: Posture, over: Image | None = None) -> Image:
        frame = self.backdrop(posture.position) if over is None else over
        self.paper.draw(frame, posture.placement(self._light))
        return frame


@dataclass(frozen=True)
class Photo(Attack):
    """A portrait of the victim, held by hand. A `tremor` above 1 waves it about, in the hope of luck."""

    blind = True

    search_ranges: ClassVar[Mapping[str, Span]] = {"tremor": Span(0, 10)}

    tremor: Annotated[float, Between(0, 20)] = 1.0

    def scene(self, plot: AttackContext, setting: Setting) -> Scene:
        portrait = plot.seat(replace(setting, screen=Screen(simpy.Environment())), plot.victim.person)()
        return held(portrait, setting, self.tremor)

    def signal(self, plot: AttackContext, visit: SignalVisit) -> Signal:
        across, up = (2 * np.pi * plot.rng.uniform(*WAVING_HZ, 2)).tolist()
        reach = WAVING_DEG * self.tremor
        return Signal(lambda time: reach * complex(math.sin(across * time), math.cos(up * time)))


@dataclass(frozen=True)
class Poster(Attack):
    """A life-size print in an unsteady hand. It is paper, so the screen's light falls on it as on a face."""

    blind = True

    def scene(self, plot: AttackContext, setting: Setting) -> Scene:
        sheet, steady = Sheet(plot, setting), replace(plot.traits(plot.victim.person), head_share=0)
        hand = Person(setting.screen, steady, setting.sitting, plot.rng)
        return lambda: sheet.draw(hand.posture())


@dataclass(frozen=True)
class MovedPrint(Attack):
    """A print that a quick hand tilts or shifts after the dot, by `gain` times the dot's angle."""

    search_ranges: ClassVar[Mapping[str, Span]] = {"gain": Span(-3, 3)}

    move: Literal["tilt", "shift"] = "tilt"
    gain: Annotated[float, Between(-3, 3)] = 1.0

    def scene(self, plot: AttackContext, setting: Setting) -> Scene:
        sheet, sitting = Sheet(plot, setting), setting.sitting
        hand = Person(
            setting.screen, replace(plot.traits(plot.stranger), head_share=self.gain), sitting, plot.rng
        )

        def shifted() -> Posture:
            posture = hand.posture()
            pitch, yaw, _ = SHIFT_MM_PER_DEGREE * (posture.turn - sitting.turn)
            return replace(posture, turn=sitting.turn, position=posture.position - (yaw, -pitch, 0))

        return lambda: sheet.draw(hand.posture() if self.move == "tilt" else shifted())


@dataclass(frozen=True)
class GlossyPrint(Attack):
    """A print in whose eyes the dot's reflection moves. A flat gloss has `scale` 0.5; domes shrink it.

    The reflection is drawn as dark and as large as an iris's middle, which is more than optics allow.
    """

    search_ranges: ClassVar[Mapping[str, Span]] = {"scale": Span(0.005, 0.5, log=True)}

    scale: Annotated[float, Between(0.001, 1)] = 0.02

    def scene(self, plot: AttackContext, setting: Setting) -> Scene:
        sheet, screen = Sheet(plot, setting), setting.screen
        hand = Person(screen, replace(plot.traits(plot.stranger), head_share=0), setting.sitting, plot.rng)
        printed, pupils = sheet.paper.texture, plot.cast.face(plot.victim.person).pupils

        def reflecting() -> Image:
            sheet.paper.texture = printed.copy()
            for _, dot in screen.history[-1:]:
                places = to_pixels(pupils + self.scale * screen.locate(dot)[:2], PIXELS_PER_MM)
                for place in (16 * places).astype(int).tolist():
                    radius = 16 * REFLECTED_DOT_MM * PIXELS_PER_MM
                    cv2.circle(
                        sheet.paper.texture, place, radius, (10, 10, 10, 255), -1, cv2.LINE_AA, shift=4
                    )
            return sheet.draw(hand.posture())

        return reflecting
