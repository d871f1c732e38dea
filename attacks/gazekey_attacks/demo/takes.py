"""A login through PAM, with what the camera and the screen showed."""

from dataclasses import dataclass

from gazekey.auth.look import Look
from gazekey.common.sample import Need
from gazekey.sensors.camera import Frame
from gazekey.vision.observer import Observer
from gazekey_attacks.levels.login_result import login_trace
from gazekey_attacks.planning.participants import networks
from gazekey_attacks.trial import Trace
from gazekey_sim.sandbox import pam
from gazekey_sim.sandbox.sandbox import Sandbox
from gazekey_sim.video.screen import DISPLAY_DELAY, Screen
from gazekey_sim.visit import Visit

MOST_CALLS = 5  # on a busy computer the module may fall back to the password before the camera opens


@dataclass(frozen=True)
class Take:
    answer: pam.Answer
    screen: Screen
    frames: list[Frame]

    @classmethod
    def shoot(cls, box: Sandbox, visit: Visit) -> "Take":
        frames: list[Frame] = []
        box.rig.on_frame = frames.append
        for _ in range(MOST_CALLS):
            answer = pam.log_in(box.pam_folder, box.alice.name)
            if frames:
                break
        return cls(answer, visit.screen, frames)

    @property
    def seconds(self) -> float:
        """From the first dot to the verdict."""
        return (
            self.frames[-1].time - self.screen.history[0][0] + DISPLAY_DELAY if self.screen.history else 0.0
        )

    @property
    def verdict(self) -> str:
        return "let in" if self.answer.granted else "refused"

    @property
    def reason(self) -> str:
        told = [
            text.removeprefix("gazekey: ") for text in self.answer.messages if text.startswith("gazekey: ")
        ]
        return told[0].partition(". ")[0].rstrip(".") if told else ""

    def trace(self, look: Look) -> Trace:
        """The engine tells nobody what it measured, so the frames are measured again."""
        observer = Observer(networks())
        samples = [
            observer.observe(image, time, Need.GAZE) for time, image in self.frames if image is not None
        ]
        return login_trace(samples, look, self.screen)
