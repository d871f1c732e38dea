"""An owner at work before a webcam, under the engine's own watch, on rendered video."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gazekey.auth.challenge.freshness import choose_with
from gazekey.auth.login import Login
from gazekey.auth.look import Look
from gazekey.auth.policy import Policy
from gazekey.common.arrays import Image
from gazekey.common.outcome import Status
from gazekey.models.networks import Networks
from gazekey.vision.observer import Observer
from gazekey.watch.actions import CheckFace, CheckLight
from gazekey.watch.face_watch import FaceWatch
from gazekey.watch.results import FaceSeen, LightSeen, Result
from gazekey_sim.actors import Actor, Setting, genuine, seat_from_roster
from gazekey_sim.faces.model import roster_face
from gazekey_sim.faces.render import Renderer
from gazekey_sim.people.at_work import Routine, Spell
from gazekey_sim.people.habits import Habits
from gazekey_sim.people.person import Person
from gazekey_sim.traits import Traits
from gazekey_sim.trials.watch import Sitter, VirtualWatch
from gazekey_sim.trials.watched_camera import WatchedCamera
from gazekey_sim.video.conditions import Condition
from gazekey_sim.video.webcam import Scene
from gazekey_sim.visit import Visit

CAMERA_START_SECONDS = 0.3  # assumed


@dataclass(frozen=True)
class Desk:
    """One owner's."""

    networks: Networks
    owner: int
    look: Look
    policy: Policy
    condition: Condition
    rng: np.random.Generator

    def visit(self, actor: Actor) -> Visit:
        """From a new seat, in new light."""
        return Visit(actor, self.owner, [int(self.rng.integers(2**31))], condition=self.condition)

    def camera(self, visit: Visit, start: float = 0) -> WatchedCamera:
        face = FaceWatch(self.networks, [self.look], self.policy.face_threshold, self._draw)
        return WatchedCamera(visit, face, self.rng, start)

    def follow_dot(self, now: float, person: int) -> tuple[bool, float]:
        """Whether the login passed, and when it ended."""
        visit = self.visit(genuine if person == self.owner else lambda at: seat_from_roster(at, person))
        login = Login([self.look], visit.display, self.policy, choose_with(self.rng))
        outcome = visit.conduct(login, Observer(self.networks))
        return outcome.status is Status.MATCH, now + CAMERA_START_SECONDS + visit.screen.now

    def _draw(self, count: int) -> int:
        return int(self.rng.integers(count))


class Worker:
    """A `Sitter` for one sitting. One who `answers` heeds warnings and challenges."""

    def __init__(
        self, desk: Desk, person: int, *, start: float = 0, answers: bool = True, script: Sequence[str] = ()
    ) -> None:
        self.frames: list[tuple[Spell, CheckFace, FaceSeen]] = []
        self._desk, self._person, self._start, self._answers = desk, person, start, answers
        self._routine = Routine(desk.rng, script)
        self._camera = desk.camera(desk.visit(self._at_work), start)

    def use_camera(self, now: float, action: CheckFace | CheckLight) -> tuple[Result, float]:
        seen, ended = self._camera.use(now, action)
        if isinstance(action, CheckFace) and not isinstance(seen, LightSeen):
            self.frames.append((self._routine.spell, action, seen))
        return seen, ended

    def hear_warning(self, now: float) -> None:
        if self._answers:
            self._routine.heed(now - self._start)

    def key_time(self, now: float, deadline: float) -> float:
        return self._routine.heed(now - self._start) + self._start if self._answers else np.inf

    def follow_dot(self, now: float) -> tuple[bool, float]:
        return self._desk.follow_dot(now, self._person)

    def _at_work(self, setting: Setting) -> Scene:
        traits = self._desk.condition.traits(Traits.of(self._person))
        body = Person(setting.screen, traits, setting.sitting, setting.rng, Habits.of(traits.face))
        renderer = Renderer(self._desk.condition.face(roster_face(self._person)), setting.sitting.light)
        wall = renderer.backdrop(np.array([0, 9000.0, 600]))

        def scene() -> Image:
            posture = self._routine.posture(setting.screen.now, body.posture())
            picture = renderer.draw(posture)
            self._routine.add_props(setting.screen.now, picture, posture, wall)
            return picture

        return scene


def work(watch: VirtualWatch, worker: Sitter, seconds: float) -> Counter[str]:
    """The owner unlocks after any lock. Returns what the watch asked of them."""
    while watch.run(worker, seconds):
        watch.unlock_by_gaze()
    return Counter({**{state.value: count for state, count in watch.counts.items()}, "veil": watch.veils})
