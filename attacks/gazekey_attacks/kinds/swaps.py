"""The victim's photo for the face match, and the attacker's own face for the dot."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

import numpy as np

from gazekey.common.arrays import Image
from gazekey_attacks.attack import Attack, Span
from gazekey_attacks.context import AttackContext
from gazekey_attacks.kinds.prints import Sheet
from gazekey_sim.actors import Setting
from gazekey_sim.faces.render import Renderer
from gazekey_sim.people.person import Person
from gazekey_sim.scenario_file import Between
from gazekey_sim.video.webcam import FPS, Scene


@dataclass(frozen=True)
class Swap(Attack):
    """The photo and the attacker's face change places in no time, exactly in line, as behind a shutter.

    The attacker knows the victim's pace. The photo shows for `photo_seconds` from the moment when the
    engine begins to read each answer, and before the first dot.
    """

    search_ranges: ClassVar[Mapping[str, Span]] = {"photo_seconds": Span(0.02, 0.3)}

    photo_seconds: Annotated[float, Between(0, 1)] = 0.075

    def scene(self, plot: AttackContext, setting: Setting) -> Scene:
        screen, (sheet, body, own) = setting.screen, _both(plot, setting)
        opens = plot.victim.look.timing.opens - screen.delay_seconds - plot.cast.webcam.delay_seconds

        def swapping() -> Image:
            since = (screen.env.now - shown - opens for shown, _ in screen.history[-2:])
            photo = not screen.history or any(-0.5 / FPS < each < self.photo_seconds for each in since)
            return (sheet if photo else own).draw(body.posture())

        return swapping


@dataclass(frozen=True)
class TwoFaces(Attack):
    """The attacker follows the dot, and holds the photo beside their own face or partly over it."""

    search_ranges: ClassVar[Mapping[str, Span]] = {"aside_mm": Span(-200, 200), "nearer_mm": Span(10, 150)}

    aside_mm: Annotated[float, Between(-300, 300)] = 160.0
    nearer_mm: Annotated[float, Between(10, 200)] = 40.0

    def scene(self, plot: AttackContext, setting: Setting) -> Scene:
        sheet, body, own = _both(plot, setting)
        offset = np.array([self.aside_mm, 0, -self.nearer_mm])

        def together() -> Image:
            posture = body.posture()
            return sheet.draw(replace(posture, position=posture.position + offset), over=own.draw(posture))

        return together


def _both(plot: AttackContext, setting: Setting) -> tuple[Sheet, Person, Renderer]:
    return Sheet(plot, setting), plot.body(setting, plot.stranger), plot.renderer(setting, plot.stranger)
