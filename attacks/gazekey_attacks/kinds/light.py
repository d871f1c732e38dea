"""Light stimulation: a stranger sets the light so that their pupils are as wide as the victim's."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from gazekey.recordings.recording import Recording
from gazekey_attacks.attack import Attack
from gazekey_attacks.context import AttackContext
from gazekey_sim.actors import Setting
from gazekey_sim.lighting import Lighting
from gazekey_sim.people.pupil import steady_pupil_mm
from gazekey_sim.scenario_file import Between
from gazekey_sim.video.webcam import Scene

PAGE_BRIGHTNESS = 0.8
LUX = np.geomspace(1, 3000, 400)  # from a dark room to the most that one can read in
BRACKETS = (0, 1, -1, 2, -2)  # each retry's aim, in errors of the estimate


@dataclass(frozen=True)
class Lamp(Attack):
    """A stranger turns a lamp up, or the room and the screen down, until their pupils match the victim's."""

    error_mm: Annotated[float, Between(0, 3)] = 0.1  # of their estimate of the victim's pupil

    def scene(self, plot: AttackContext, setting: Setting) -> Scene:
        return plot.seat(setting, plot.stranger)

    def eyes(self, plot: AttackContext, seconds: float) -> Recording:
        return plot.track(plot.traits(plot.stranger), seconds, self._lighting(plot))

    def _lighting(self, plot: AttackContext) -> Lighting:
        usual, now = plot.cast.lighting, np.zeros(1)
        usual_lux = float(usual.at_eyes(now, np.array([PAGE_BRIGHTNESS]))[0])
        # The estimate is one a pair, so that retries can bracket it.
        error = np.random.default_rng([plot.cast.number(plot.victim.person), plot.stranger]).normal()
        aim = steady_pupil_mm(plot.cast.traits(plot.victim.person), np.array([usual_lux]))[0]
        aim += self.error_mm * (error + BRACKETS[len(plot.earlier) % len(BRACKETS)])
        lux = float(LUX[np.abs(steady_pupil_mm(plot.traits(plot.stranger), LUX) - aim).argmin()])
        dimmed = lux / max(usual_lux, lux)
        return Lighting(
            room_lux=dimmed * float(usual.at_sensor(now)[0]),
            lamp_lux=max(lux - usual_lux, 0),
            backlight=dimmed * float(usual.screen_brightness(now, np.ones(1))[0]),
            white_screen_lux=usual.white_screen_lux,
            lamp_share_sensed=usual.lamp_share_sensed,
        )


@dataclass(frozen=True)
class Beam(Lamp):
    """The same with a beam on the eyes, or a shade over them, so that the light sensor notices nothing."""

    def eyes(self, plot: AttackContext, seconds: float) -> Recording:
        lighting = self._lighting(plot)
        seen = plot.track(plot.traits(plot.stranger), seconds, lighting)
        if seen.ambient_lux is None or seen.screen_brightness is None:
            return seen
        backlight = lighting.screen_brightness(seen.time, np.ones(1))
        content = seen.screen_brightness / backlight if backlight.all() else seen.screen_brightness
        usual = plot.cast.lighting
        return replace(
            seen,
            ambient_lux=usual.at_sensor(seen.time),
            screen_brightness=usual.screen_brightness(seen.time, content),
        )
