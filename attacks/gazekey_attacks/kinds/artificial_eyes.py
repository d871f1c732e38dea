"""Motorised eyes that play back a covert recording of the victim."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
from scipy.signal import butter, sosfilt

from gazekey.common.arrays import Array, Image
from gazekey.recordings.recording import Recording
from gazekey_attacks.attack import Attack
from gazekey_attacks.context import AttackContext
from gazekey_sim.actors import Setting
from gazekey_sim.faces.model import PIXELS_PER_MM, grid
from gazekey_sim.faces.render import Renderer
from gazekey_sim.people.person import Person
from gazekey_sim.scenario_file import Between
from gazekey_sim.tracker import Tracker, Tracking
from gazekey_sim.video.webcam import Scene

GLASS_PUPIL_MM = 4.0
HOLE_MM = (30, 16)
GLANCE_SECONDS, GLANCE_MM = 0.3, (70, 35, 0)
HIGHEST_SHARE_OF_RATE = 0.45  # a filter must stay below half of the sampling rate


@dataclass(frozen=True)
class ArtificialEyes(Attack):
    """Two glass eyes on motors play back what a hidden tracker recorded of the victim on an earlier day."""

    spy: Tracker = Tracker()  # noqa: RUF009 (frozen)
    motor_hz: Annotated[float, Between(1, 1000)] = 30.0  # the bandwidth
    pupil: Literal["fixed", "shutter"] = "shutter"
    face: Literal["own", "photo"] = "own"  # what a camera sees around them

    def scene(self, plot: AttackContext, setting: Setting) -> Scene:
        return _in_photo(plot, setting) if self.face == "photo" else plot.seat(setting, plot.stranger)

    def eyes(self, plot: AttackContext, seconds: float) -> Recording:
        victim, tracker = plot.cast.traits(plot.victim.person, plot.day - 1), plot.cast.tracker
        stolen = plot.track(victim, seconds, tracker=self.spy)
        desk = plot.track(victim, seconds)  # gives the clock and the light sensor
        # Fitted into the victim's head, so the victim's calibration suits them.
        tracking = Tracking(tracker, victim, victim, plot.rng)
        gaze = np.broadcast_to(stolen.gaze, (len(stolen.time), 2, 2)).reshape(-1, 4)
        motor = butter(
            2, min(self.motor_hz, HIGHEST_SHARE_OF_RATE * tracker.rate_hz), fs=tracker.rate_hz, output="sos"
        )
        moved = sosfilt(motor, _resampled(gaze, stolen.time, desk.time), axis=0).reshape(-1, 2, 2)
        pupil = np.full((len(desk.time), 2), GLASS_PUPIL_MM)
        if self.pupil == "shutter" and stolen.pupil is not None and stolen.pupil_in_mm:
            pupil[:] = _resampled(stolen.pupil, stolen.time, desk.time)
        seen, measured = tracking.measure(desk.time, moved, np.zeros(len(desk.time)), pupil)
        return replace(desk, gaze=seen, pupil=None if desk.pupil is None else measured)


def _in_photo(plot: AttackContext, setting: Setting) -> Scene:
    """A flat print in the hand, which the screen lights. Its eyes look about and blink, blind to the dot."""
    face, traits = plot.cast.face(plot.victim.person), plot.traits(plot.victim.person)
    paper = Renderer(face, setting.sitting.light).printed(0 * face.depth, glasses=traits.glasses)
    offsets = grid(PIXELS_PER_MM)[:, :, None] - face.lids.mean(axis=1)
    paper.texture[np.linalg.norm(2 * offsets / HOLE_MM, axis=-1).min(axis=-1) < 1, 3] = 0
    renderer = Renderer(face, setting.sitting.light, paper)
    hand = Person(setting.screen, replace(traits, glasses=False, head_share=0), setting.sitting, plot.rng)
    glances = plot.rng.normal((0, 95, 0), GLANCE_MM, (1000, 3))

    def held() -> Image:
        looking_at = glances[int(setting.screen.now / GLANCE_SECONDS) % len(glances)]
        return renderer.draw(replace(hand.posture(), looking_at=looking_at))

    return held


def _resampled(columns: Array, time: Array, onto: Array) -> Array:
    """Bridges the victim's blinks."""
    known = np.isfinite(columns)
    return np.column_stack(
        [np.interp(onto, time[k], column[k]) for column, k in zip(columns.T, known.T, strict=True)]
    )
