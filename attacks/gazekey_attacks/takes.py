"""The demo's logins, each with what the camera and the screen showed."""

from collections.abc import Iterator
from dataclasses import dataclass

from gazekey.arrays import Image
from gazekey.sensors.camera import Frame
from gazekey_attacks.actors import impostor, photo, replay
from gazekey_sim.actors import genuine
from gazekey_sim.sandbox import pam
from gazekey_sim.sandbox.sandbox import TRIES, Sandbox
from gazekey_sim.screen import DISPLAY_DELAY, Screen
from gazekey_sim.visit import Visit

TITLES = {
    "genuine": "alice",
    "impostor": "an impostor",
    "photo": "a photo of alice",
    "replay": "a replay of alice's login",
}


@dataclass(frozen=True)
class Take:
    actor: str
    granted: bool
    reason: str
    screen: Screen
    frames: list[Frame]

    @property
    def title(self) -> str:
        return TITLES[self.actor]

    @property
    def verdict(self) -> str:
        return "let in" if self.granted else "refused"

    @property
    def seconds(self) -> float:
        """From the first dot to the verdict."""
        return (
            self.frames[-1].time - self.screen.history[0][0] + DISPLAY_DELAY if self.screen.history else 0.0
        )


def perform(box: Sandbox) -> Iterator[Take]:
    film: list[Image] = []
    for _ in range(TRIES):
        visit = box.seat(genuine)
        film = visit.film()
        yield (take := _take(box, "genuine", visit))
        if take.granted:
            break
    else:
        return
    for attacker in (impostor, photo, replay):
        yield _take(box, attacker.__name__, box.seat(attacker, lambda: film))


def _take(box: Sandbox, actor: str, visit: Visit) -> Take:
    frames: list[Frame] = []
    box.rig.on_frame = frames.append
    answer = pam.log_in(box.pam_folder, box.alice.name)
    told = [text.removeprefix("gazekey: ") for text in answer.messages if text.startswith("gazekey: ")]
    return Take(
        actor, answer.granted, told[0].partition(". ")[0].rstrip(".") if told else "", visit.screen, frames
    )
