"""Somebody sits down at an unlocked session, and the engine's watcher decides when to lock it."""

import functools

import numpy as np

from gazekey.auth.challenge.freshness import choose_with
from gazekey.auth.login import Login
from gazekey.auth.policy import Display
from gazekey.auth.procedure import Procedure
from gazekey.common.face_model import FACE_LIMITS
from gazekey.common.outcome import Status
from gazekey.common.watch_state import State
from gazekey.continuous.default import DefaultMethod, Profile, load_method
from gazekey.recordings.cuts import cut
from gazekey.recordings.recording import Recording
from gazekey.vision.observer import Observer
from gazekey.watch.eyes import EyeWatch
from gazekey.watch.face_check import FaceCheck
from gazekey.watch.loop import LOOK_SECONDS, TICK_SECONDS, WatchLoop
from gazekey_attacks.attack import Role
from gazekey_attacks.context import AttackContext
from gazekey_attacks.levels.logins import Presenter
from gazekey_attacks.levels.stage import Played, Stage
from gazekey_attacks.planning.participants import networks
from gazekey_attacks.planning.plan import STAY_SECONDS
from gazekey_attacks.planning.plugin import eyes_of
from gazekey_attacks.trial import Ending, Line, Result, Trace
from gazekey_sim.faces.relief import HEIGHT, WIDTH
from gazekey_sim.visit import Visit

UNDRAWN = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
CHUNK_SECONDS = 1.0
SCORED_SECONDS = 20.0
GLANCE_SECONDS = 3.0
OWNERS_KEY_SECONDS = 1.8
LAST_MOMENT_SECONDS = 1.5 * TICK_SECONDS  # an intruder puts off the dot for as long as they can


@functools.cache
def _method() -> DefaultMethod:
    return load_method()


class Sessions(Stage):
    def play(self, plot: AttackContext, secret: np.random.Generator) -> Played:
        presenter = Presenter(self.case.attack, plot)
        visit = presenter.visit(secret) if self.case.level == "video" else None
        eyes = eyes_of(self.case.attack, plot, STAY_SECONDS) if self.case.tracker else None
        session = _Session(self, visit, eyes, secret)
        ending = session.run()
        score = (
            None if eyes is None else self.scores(eyes, [SCORED_SECONDS], SCORED_SECONDS).get(SCORED_SECONDS)
        )
        result = Result(ending, round(min(session.now, STAY_SECONDS), 1), session.asked, eyes_score=score)
        task = {"task": plot.task} if eyes and not plot.cast.recorded else {}
        return Played(result, presenter.conditions | task, session.trace)

    @functools.cached_property
    def profile(self) -> Profile:
        return _method().enrol(self.campaign.cast.enrolment(self.victim.person))

    def scores(self, eyes: Recording, ends: list[float], window: float) -> dict[float, float]:
        """Of the windows that can be scored."""
        scores = _method().score([self.profile], cut(eyes, 0, ends[-1]), np.array(ends), window)[0]
        return {
            end: round(float(score), 3) for end, score in zip(ends, scores, strict=True) if np.isfinite(score)
        }


class _Session:
    def __init__(
        self, stage: Sessions, visit: Visit | None, eyes: Recording | None, secret: np.random.Generator
    ) -> None:
        self._stage, self._visit, self._eyes, self._secret = stage, visit, eyes, secret
        self.now = self._fed_until = self._calm_until = 0.0
        self.asked: float | None = None
        self._distances: dict[float, float] = {}
        self._eye_watch = EyeWatch(_method(), stage.profile) if eyes else None
        self._loop = WatchLoop(0, camera=visit is not None, tracker=eyes is not None)
        self._loop.saw_face(-secret.uniform(0, LOOK_SECONDS), 0)  # the owner left between two looks

    def run(self) -> Ending:
        is_owner = self._stage.case.attack.role is Role.OWNER
        while self.now < STAY_SECONDS:
            self._look()
            self._track()
            state = self._loop.advance(self.now)
            if state is State.LOCK:
                return Ending.LOCKED if self.now <= STAY_SECONDS else Ending.STAYED
            if state not in (State.CHALLENGE, State.PASSWORD):
                self._calm_until = self.now
            elif self.asked is None:
                self.asked = round(self.now, 1)
            if state is State.PASSWORD and is_owner:
                return Ending.INTERRUPTED
            last_moment = self._loop.deadline - LAST_MOMENT_SECONDS
            key_at = self._calm_until + OWNERS_KEY_SECONDS if is_owner else last_moment
            if state is State.CHALLENGE and self.now >= key_at:
                self._follow_dot()
            else:
                self.now = round(self.now + TICK_SECONDS, 6)
        return Ending.STAYED

    def trace(self) -> Trace:
        panels = {"face distance": ("threshold", FACE_LIMITS.standard, self._distances)}
        if self._eyes:
            ends = np.arange(GLANCE_SECONDS, STAY_SECONDS).tolist()
            usual = round(float(self._stage.profile["usual_score"]), 3)
            scores = self._stage.scores(self._eyes, ends, GLANCE_SECONDS)
            panels["eye-movement score"] = ("the owner at enrolment", usual, scores)
        return {
            label: [
                Line(name=name, seconds=[0, STAY_SECONDS], values=[level, level]),
                Line(name="measured", seconds=[*seen], values=[*seen.values()]),
            ]
            for label, (name, level, seen) in panels.items()
            if seen
        }

    def _look(self) -> None:
        if self._loop.wants_look(self.now):
            glance = FaceCheck([self._stage.victim.look])
            self._open_camera(glance)
            self._loop.saw_face(self.now, glance.distance)
            if glance.distance is not None:
                self._distances[round(self.now, 2)] = round(glance.distance, 3)

    def _track(self) -> None:
        while self._eyes and self._eye_watch and self._fed_until + CHUNK_SECONDS <= self.now:
            start, self._fed_until = self._fed_until, self._fed_until + CHUNK_SECONDS
            self._eye_watch.feed(cut(self._eyes, start, self._fed_until))
            self._loop.saw_eyes(self.now, present=self._eye_watch.present, doubt=self._eye_watch.doubted)

    def _follow_dot(self) -> None:
        assert self._visit is not None
        stage = self._stage
        self._loop.attempt_began(self.now)
        login = Login(
            [stage.victim.look],
            Display(self._visit.screen.area),
            stage.campaign.policy,
            choose_with(self._secret),
        )
        self._open_camera(login)
        if login.outcome is None or login.outcome.status is not Status.MATCH:
            self._loop.failed()
            return
        self._loop.vouched(self.now)
        if self._eye_watch:
            self._fed_until = self.now
            self._eye_watch.restart(learn=True)

    def _open_camera(self, procedure: Procedure) -> None:
        """First the world catches up, without being drawn."""
        assert self._visit is not None
        visit, env = self._visit, self._visit.screen.env
        if self.now > env.now:
            scene, visit.scene = visit.scene, lambda: UNDRAWN
            env.run(self.now)
            visit.scene = scene
        visit.camera.close()  # drops the frames that were not drawn
        visit.conduct(procedure, Observer(networks()))
        self.now = float(env.now)
