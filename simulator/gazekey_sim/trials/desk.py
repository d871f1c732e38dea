"""A day at the desk before a webcam, under the engine's own watch, in virtual time."""

import contextlib
import math
from dataclasses import replace

import numpy as np
import simpy

from gazekey.auth.challenge.freshness import choose_with
from gazekey.auth.login import Login
from gazekey.auth.look import Look
from gazekey.auth.policy import Policy
from gazekey.capture.run import run_on_camera
from gazekey.common.outcome import Status
from gazekey.models.networks import Networks
from gazekey.vision.observer import Observer
from gazekey.watch.face_check import FaceCheck
from gazekey_sim.actors import genuine
from gazekey_sim.faces.model import roster_face
from gazekey_sim.faces.render import Posture, Renderer
from gazekey_sim.traits import Sitting
from gazekey_sim.trials.watch import VirtualWatch
from gazekey_sim.video.webcam import Webcam
from gazekey_sim.visit import Visit

CAMERA_START_SECONDS = 0.3  # assumed, as is all below
SITTING_SECONDS = 900  # then a new seat and new light
# What the head is turned to: pitch and yaw, their spread, the median seconds, and the chance.
FOCUSES = (
    ((0, 0), 5, 25, 0.55),  # the screen
    ((16, 0), 5, 3, 0.2),  # the keyboard
    ((20, 22), 7, 6, 0.15),  # papers
    ((0, 42), 8, 4, 0.1),  # a colleague
)
NOTICE_SECONDS = 1.8  # median, from the bell to a turn of the head or a key
GIVE_UP_SECONDS = 120


class Worker:
    """A `Sitter` who looks about as people at work do. One who `answers` heeds warnings and challenges."""

    def __init__(self, person: int, desk: "Desk", *, answers: bool) -> None:
        self._person, self._desk, self._answers = person, desk, answers
        self._face, self._rng = roster_face(person), desk.rng
        self._moves_at = self._turns_at = self._heeds_at = desk.watch.now

    def face_camera(self, now: float, check: FaceCheck) -> float:
        with contextlib.closing(self._camera(now)) as camera:
            run_on_camera(check, camera, Observer(self._desk.networks), lambda event: None)
            return now + CAMERA_START_SECONDS + camera.read(0).time

    def hear_warning(self, now: float) -> None:
        if self._answers:
            self._heed(now)

    def key_time(self, now: float, deadline: float) -> float:
        return self._heed(now) if self._answers else math.inf

    def follow_dot(self, now: float) -> tuple[bool, float]:
        visit = Visit(genuine, self._person, [int(self._rng.integers(2**31))])
        login = Login([self._desk.look], visit.display, self._desk.policy, choose_with(self._rng))
        outcome = visit.conduct(login, Observer(self._desk.networks))
        return outcome.status is Status.MATCH, now + CAMERA_START_SECONDS + visit.screen.env.now

    def _heed(self, now: float) -> float:
        """Hears the bell. Returns when the eyes are back on the screen."""
        self._heeds_at = self._turns_at = now + NOTICE_SECONDS * self._rng.lognormal(0, 0.4)
        return self._heeds_at

    def _camera(self, now: float) -> Webcam:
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
    """One owner's watched session."""

    def __init__(self, networks: Networks, owner: int, look: Look, policy: Policy, seed: int) -> None:
        self.networks, self.look, self.policy = networks, look, policy
        self.rng = np.random.default_rng([owner, seed, 4])
        self.watch = VirtualWatch(policy, [look])
        self._owner = Worker(owner, self, answers=True)

    def work(self, seconds: float) -> None:
        """The owner works, and unlocks after any lock."""
        end = self.watch.now + seconds
        while self.watch.run(self._owner, end):
            self.watch.unlock_by_gaze()

    def takeover(self, stranger: int, *, answers: bool) -> float:
        """Seconds until the lock, for a stranger who is in the seat at once."""
        self.work(self.rng.uniform(5, 11))
        start = self.watch.now
        self.watch.run(Worker(stranger, self, answers=answers), start + GIVE_UP_SECONDS)
        self.watch.unlock_by_gaze()
        return self.watch.now - start
