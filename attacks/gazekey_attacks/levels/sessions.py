"""Somebody sits down at an unlocked session, and the engine's watcher decides when to lock it."""

import functools
from collections import deque
from dataclasses import dataclass, field

import numpy as np

from gazekey.challenge.identity import FACE_THRESHOLD
from gazekey.continuous.cuts import cut
from gazekey.continuous.default import DefaultMethod, Profile, load_method
from gazekey.continuous.doubt import Doubt
from gazekey.recordings.recording import Recording
from gazekey.watch.glance import Glance
from gazekey.watch.state import State
from gazekey.watch.vigil import LOOK_SECONDS, Vigil
from gazekey_attacks.attack import Role
from gazekey_attacks.levels.logins import Presenter, on_camera
from gazekey_attacks.levels.scored_login import ScoredLogin
from gazekey_attacks.levels.stage import Played, Stage
from gazekey_attacks.plan import STAY_SECONDS
from gazekey_attacks.plot import Plot
from gazekey_attacks.trial import Ending, Line, Result, Trace
from gazekey_attacks.victim import ENROLLING
from gazekey_sim.visit import Visit
from gazekey_sim.world import Stint

TICK_SECONDS = 0.1
CHUNK_SECONDS = 1.0
SCORED_SECONDS = 20.0
ENROLMENT = {"reading": 60.0, "browsing": 60.0}
OWNERS_KEY_SECONDS = 1.0
LAST_MOMENT_SECONDS = 2 * TICK_SECONDS  # an intruder puts off the dot for as long as they can


@functools.cache
def _method() -> DefaultMethod:
    return load_method()


@dataclass
class _Log:
    asked: float | None = None
    faces: dict[float, float] = field(default_factory=dict)  # the distance, by time
    doubts: dict[float, float] = field(default_factory=dict)

    def trace(self) -> Trace:
        panels = {"face distance": (FACE_THRESHOLD, self.faces), "doubt about the eyes": (1, self.doubts)}
        return {
            label: [
                Line(name="limit", seconds=[0, STAY_SECONDS], values=[limit, limit]),
                Line(name="measured", seconds=[*seen], values=[*seen.values()]),
            ]
            for label, (limit, seen) in panels.items()
            if seen
        }


class Sessions(Stage):
    def play(self, plot: Plot, secret: np.random.Generator) -> Played:
        presenter = Presenter(self.case.attack, plot)
        visit = presenter.visit(secret) if self.case.level == "video" else None
        eyes = self._eyes(plot) if self.case.tracker else None
        log = _Log()
        ending, seconds = self._watch(visit, eyes, log, secret)
        asked = None if log.asked is None else round(log.asked, 1)
        result = Result(ending, round(seconds, 1), asked, eyes_score=self._score(eyes) if eyes else None)
        return Played(result, presenter.conditions | ({"task": plot.task} if eyes else {}), log.trace)

    def _eyes(self, plot: Plot) -> Recording:
        return self.case.attack.eyes(plot, STAY_SECONDS)

    def _enrolment(self) -> Recording:
        cast, person = self.campaign.cast, self.victim.person
        stints = [Stint(cast.traits(person), task, seconds) for task, seconds in ENROLMENT.items()]
        return cast.track(stints, person, [ENROLLING])

    @functools.cached_property
    def _profile(self) -> Profile:
        return _method().enrol(self._enrolment())

    def _score(self, eyes: Recording) -> float | None:
        first = cut(eyes, 0, SCORED_SECONDS)
        score = _method().score([self._profile], first, np.array([SCORED_SECONDS]), SCORED_SECONDS)[0, 0]
        return round(float(score), 3) if np.isfinite(score) else None

    def _watch(
        self, visit: Visit | None, eyes: Recording | None, log: _Log, secret: np.random.Generator
    ) -> tuple[Ending, float]:
        is_owner = self.case.attack.role is Role.OWNER
        # The owner was last seen at some moment between two looks.
        vigil = Vigil(0, camera=visit is not None, tracker=eyes is not None)
        vigil.saw_face(-secret.uniform(0, LOOK_SECONDS), 0)
        doubt = Doubt(_method(), self._profile) if eyes else None
        chunk_ends = deque(np.arange(CHUNK_SECONDS, STAY_SECONDS + CHUNK_SECONDS, CHUNK_SECONDS).tolist())
        now = asked_at = 0.0
        while now < STAY_SECONDS:
            if visit and vigil.wants_look(now):
                glance = Glance([self.victim.look])
                now = _open_camera(glance, visit, now)
                vigil.saw_face(now, glance.distance)
                if glance.distance is not None:
                    log.faces[round(now, 2)] = round(glance.distance, 3)
            while eyes and doubt and chunk_ends and chunk_ends[0] <= now:
                end = chunk_ends.popleft()
                chunk = cut(eyes, end - CHUNK_SECONDS, end)
                vigil.saw_eyes(now, present=bool(np.isfinite(chunk.gaze).any()), doubt=doubt.feed(chunk))
                log.doubts[end] = round(doubt.level, 3)
            state = vigil.advance(now)
            if state is State.LOCK:
                return Ending.LOCKED, now
            if state not in (State.CHALLENGE, State.PASSWORD):
                asked_at = now
            elif log.asked is None:
                log.asked = now
            if state is State.PASSWORD and is_owner:
                return Ending.INTERRUPTED, now
            key_at = asked_at + OWNERS_KEY_SECONDS if is_owner else vigil.deadline - LAST_MOMENT_SECONDS
            if visit and state is State.CHALLENGE and now >= key_at:
                vigil.attempt_began(now)
                login = ScoredLogin(self.victim.look, visit.screen, self.campaign.strictness, secret)
                now = _open_camera(login, visit, now)
                if login.result(with_face=False).accepted:
                    vigil.vouched(now)
                    doubt = doubt and Doubt(_method(), self._profile)
                else:
                    vigil.failed()
            else:
                now = round(now + TICK_SECONDS, 6)
        return Ending.STAYED, STAY_SECONDS


def _open_camera(procedure: Glance | ScoredLogin, visit: Visit, now: float) -> float:
    """Runs the world up to `now` without drawing it, then the procedure. Returns when that ended."""
    env, scene = visit.screen.env, visit.scene
    if now > env.now:
        visit.scene = lambda: np.empty(0, np.uint8)
        env.run(now)
        visit.scene = scene
    visit.camera.close()  # drops what was not drawn
    on_camera(procedure, visit)
    return float(env.now)
