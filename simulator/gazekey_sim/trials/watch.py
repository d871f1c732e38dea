"""A day at the desk before a webcam, under the engine's own watch, in virtual time."""

import contextlib
from collections import Counter
from dataclasses import replace

import numpy as np
import simpy

from gazekey.auth.look import Look
from gazekey.capture.run import run_on_camera
from gazekey.common.outcome import Status
from gazekey.common.watch_state import State
from gazekey.models.networks import Networks
from gazekey.vision.observer import Observer
from gazekey.watch.face_check import FaceCheck
from gazekey.watch.loop import TICK_SECONDS, WatchLoop
from gazekey_sim.actors import genuine
from gazekey_sim.faces.model import roster_face
from gazekey_sim.faces.render import Posture, Renderer
from gazekey_sim.traits import Sitting
from gazekey_sim.video.webcam import Webcam
from gazekey_sim.visit import Visit

CAMERA_START_SECONDS = 0.3
SITTING_SECONDS = 900  # then a new seat and new light
# What the head is turned to: pitch and yaw, their spread, the median seconds, and the chance.
FOCUSES = (
    ((0, 0), 5, 25, 0.55),  # the screen
    ((16, 0), 5, 3, 0.2),  # the keyboard
    ((20, 22), 7, 6, 0.15),  # papers
    ((0, 42), 8, 4, 0.1),  # a colleague
)
NOTICE_SECONDS = 1.8  # median, from the bell to a look or a key
GIVE_UP_SECONDS = 120


class Worker:
    def __init__(self, person: int, rng: np.random.Generator) -> None:
        self.person, self._face, self._rng = person, roster_face(person), rng
        self._moves_at = self._turns_at = self._heeds_at = 0.0

    def heed(self, now: float) -> float:
        """Hears the bell. Returns when the eyes are back on the screen."""
        self._heeds_at = self._turns_at = now + NOTICE_SECONDS * self._rng.lognormal(0, 0.4)
        return self._heeds_at

    def camera(self, now: float) -> Webcam:
        if now >= self._moves_at:
            self._sitting, self._moves_at = Sitting.draw(self._rng), now + SITTING_SECONDS
            self._renderer = Renderer(self._face, self._sitting.light)
        while now >= self._turns_at:
            drawn = self._rng.choice(len(FOCUSES), p=[focus[-1] for focus in FOCUSES])
            (pitch, yaw), spread, seconds, _ = FOCUSES[0 if self._turns_at == self._heeds_at else drawn]
            self._turn = self._rng.normal((pitch, yaw * self._rng.choice((-1, 1)), 0), (spread, spread, 3))
            self._turns_at += seconds * self._rng.lognormal(0, 0.8)
        position = self._sitting.position + self._rng.normal(0, (15, 8, 25))
        pitch, yaw, _ = np.radians(1.4 * self._turn).clip(-1.2, 1.2)
        ahead = position * (1, 1, 0) + position[2] * np.array([-np.tan(yaw), np.tan(pitch), 0])
        posture = Posture(
            position, self._sitting.turn + self._turn, ahead + self._rng.normal((0, 60, 0), (80, 45, 0))
        )
        picture = self._renderer.draw(replace(posture, blink=float(self._rng.random() < 0.04)))
        return Webcam(simpy.Environment(), lambda: picture, self._sitting.light.level, self._rng)


class Desk:
    def __init__(self, networks: Networks, owner: int, look: Look, seed: int) -> None:
        self.now = 0.0
        self.counts = Counter[State]()
        self._networks, self._look = networks, look
        self._rng = np.random.default_rng([owner, seed, 4])
        self._owner = Worker(owner, self._rng)
        self._loop = WatchLoop(0, camera=True, tracker=False)

    def work(self, seconds: float) -> None:
        """The owner works, and unlocks after any lock."""
        end = self.now + seconds
        while self._until_locked(self._owner, end, answers=True):
            self._loop.vouched(self.now)

    def takeover(self, stranger: int, *, answers: bool) -> float:
        """Seconds until the lock, for a stranger who is in the seat at once."""
        self.work(self._rng.uniform(5, 11))
        start = self.now
        self._until_locked(Worker(stranger, self._rng), start + GIVE_UP_SECONDS, answers=answers)
        self._loop.vouched(self.now)
        return self.now - start

    def _until_locked(self, worker: Worker, end: float, *, answers: bool) -> bool:
        before = State.WATCHING
        while self.now < end:
            self.now += TICK_SECONDS
            if (state := self._loop.advance(self.now)) is not before:
                self.counts[before := state] += 1
                if state is State.LOCK:
                    return True
                if state is State.WARNING and answers:
                    worker.heed(self.now)
                if state is State.CHALLENGE and answers:
                    self._challenge(worker)
            if self._loop.wants_look(self.now):
                glance = FaceCheck([self._look])
                with contextlib.closing(worker.camera(self.now)) as camera:
                    run_on_camera(glance, camera, Observer(self._networks), lambda event: None)
                    self.now += CAMERA_START_SECONDS + camera.read(0).time
                self._loop.saw_face(self.now, glance.distance)
        return False

    def _challenge(self, worker: Worker) -> None:
        if (pressed := worker.heed(self.now)) >= self._loop.deadline:
            return
        self._loop.attempt_began(pressed)
        visit = Visit(genuine, worker.person, [int(self._rng.integers(2**31))])
        outcome = visit.log_in(Observer(self._networks), self._look)
        self.now = pressed + CAMERA_START_SECONDS + visit.screen.env.now
        if outcome.status is Status.MATCH:
            self._loop.vouched(self.now)
        else:
            self._loop.failed()
