"""One sitting before the camera, in a world of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import simpy

from gazekey.auth.challenge.freshness import choose_with
from gazekey.auth.enrolment import Enrolment
from gazekey.auth.login import Login
from gazekey.auth.look import Look
from gazekey.auth.policy import Display
from gazekey.auth.procedure import Event, Notice, Procedure
from gazekey.auth.tints import TintSent, TintShown
from gazekey.capture.run import run_on_camera
from gazekey.common.arrays import Image
from gazekey.common.outcome import Outcome
from gazekey.common.stimulus import Area, DisplayKind
from gazekey.vision.observer import Observer
from gazekey_sim.actors import Actor, Film, Setting
from gazekey_sim.traits import Sitting
from gazekey_sim.video.conditions import ORDINARY, Condition
from gazekey_sim.video.room_light import Light
from gazekey_sim.video.screen import FOURTEEN_INCH, Screen
from gazekey_sim.video.webcam import FPS, Webcam
from gazekey_sim.video.webcam_model import LAPTOP_WEBCAM, WebcamModel

BRIGHT_LUX, BRIGHT_DENOISING = 150, 2 / 3  # above that light a camera denoises less, by this factor
UNDRAWN = np.zeros((2, 2, 3), np.uint8)


class Visit:
    """The seed gives the seat, the pose, the light and all chance."""

    def __init__(
        self,
        actor: Actor,
        owner: int,
        seed: Sequence[int],
        *,
        area: Area = FOURTEEN_INCH,
        fps: float = FPS,
        film: Film = list,
        webcam: WebcamModel = LAPTOP_WEBCAM,
        light: Light | None = None,
        condition: Condition = ORDINARY,
    ) -> None:
        self._rng = np.random.default_rng([owner, *seed])
        for_actor, for_camera, for_screen = self._rng.spawn(3)
        laptop, sitting = condition.laptop, Sitting.draw(self._rng)
        sitting = condition.sitting(replace(sitting, light=laptop.lit(sitting.light, self._rng)), self._rng)
        light = light or sitting.light
        self.screen = Screen(
            simpy.Environment(), area, aside_mm=condition.screen_aside_mm, laptop=laptop, rng=for_screen
        )
        self.display = Display(area, kind=DisplayKind.WAYLAND)
        self._told_sent = self._told_shown = 0
        self.scene = actor(Setting(self.screen, replace(sitting, light=light), for_actor, owner, film))
        own_fps = min(max(fps, FPS), 1 / light.shutter_seconds)
        self.fps = min(fps, own_fps)
        webcam = webcam.over(laptop.webcam)
        kept = webcam.denoising * (BRIGHT_DENOISING if light.lux > BRIGHT_LUX else 1)
        webcam = replace(webcam, denoising=kept ** (own_fps / self.fps))  # it works on skipped frames too
        self.camera = Webcam(self.screen.env, lambda: self.scene(), light.level, for_camera, self.fps, webcam)

    def enrol(self, observer: Observer) -> tuple[Look | None, Outcome]:
        enrolment = Enrolment(self.display, choose=choose_with(self._rng))
        outcome = self.conduct(enrolment, observer)
        return enrolment.look, outcome

    def log_in(self, observer: Observer, look: Look) -> Outcome:
        """Without a bus, in virtual time, and with seeded targets so that it can be repeated."""
        login = Login([look], self.display, choose=choose_with(self._rng))
        return self.conduct(login, observer)

    def film(self) -> list[Image]:
        """A list that fills with all that stands before the lens from now on."""
        frames: list[Image] = []
        scene = self.scene

        def filmed() -> Image:
            frames.append(scene())
            return frames[-1]

        self.scene = filmed
        return frames

    def skip_to(self, time: float) -> None:
        """The world goes on without being drawn, and those frames are lost."""
        if time > self.screen.now:
            scene, self.scene = self.scene, lambda: UNDRAWN
            self.screen.env.run(time)
            self.scene = scene
        self.camera.close()

    def snapshot(self) -> Image:
        return self.camera.snapshot(self.scene())

    def conduct(self, procedure: Procedure, observer: Observer) -> Outcome:
        def show(event: Event) -> None:
            if not isinstance(event, Notice):
                self.screen.show(event)

        return run_on_camera(procedure, self.camera, observer, show, reports=self.reports)

    def reports(self, now: float) -> Iterator[TintSent | TintShown]:
        """As the daemon and a window tell of the tints."""
        for time in self.screen.tints_sent[self._told_sent :]:
            yield TintSent(self._told_sent, time)
            self._told_sent += 1
        for time, _ in self.screen.presented[self._told_shown :]:
            yield TintShown(self._told_shown, time)
            self._told_shown += 1
