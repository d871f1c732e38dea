"""Somebody sits down at an unlocked session, and the engine's watcher decides when to lock it."""

import functools

import numpy as np

from gazekey.auth.challenge.freshness import choose_with
from gazekey.auth.login import Login
from gazekey.auth.procedure import Procedure
from gazekey.common.outcome import Status
from gazekey.common.watch_state import State
from gazekey.continuous.default import DefaultMethod, Profile, load_method
from gazekey.recordings.cuts import cut
from gazekey.recordings.recording import Recording
from gazekey.vision.observer import Observer
from gazekey.watch.eyes import EyeWatch
from gazekey.watch.face_check import FaceCheck
from gazekey.watch.face_sense import CHECK_SECONDS
from gazekey.watch.loop import TICK_SECONDS
from gazekey_attacks.attack import Role
from gazekey_attacks.context import AttackContext
from gazekey_attacks.levels.logins import Presenter
from gazekey_attacks.levels.stage import Played, Stage
from gazekey_attacks.planning.participants import networks
from gazekey_attacks.planning.plan import STAY_SECONDS
from gazekey_attacks.planning.plugin import eyes_of
from gazekey_attacks.trial import Ending, Line, Result, Trace
from gazekey_sim.faces.relief import HEIGHT, WIDTH
from gazekey_sim.trials.watch import Tracking, VirtualWatch
from gazekey_sim.visit import Visit

UNDRAWN = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
SCORED_SECONDS = 20.0  # the window of a session's eye-movement score, as in `evaluate continuous`
TRACED_SECONDS = 3.0  # the windows of a drawn trace
OWNERS_KEY_SECONDS = 1.8  # from the bell; assumed
LAST_MOMENT_SECONDS = 1.5 * TICK_SECONDS  # an intruder puts off the dot for as long as they can


@functools.cache
def _method() -> DefaultMethod:
    return load_method()


class Sessions(Stage):
    def play(self, plot: AttackContext, secret: np.random.Generator) -> Played:
        presenter = Presenter(self.case.attack, plot)
        visit = presenter.visit(secret) if self.case.level == "video" else None
        eyes = eyes_of(self.case.attack, plot, STAY_SECONDS) if self.case.tracker else None
        tracking = Tracking(EyeWatch(_method(), self.profile, lambda learned: None), eyes) if eyes else None
        watch = VirtualWatch(self.campaign.policy, [self.victim.look] if visit else [], tracking)
        watch.saw_owner(secret.uniform(0, CHECK_SECONDS))
        is_owner = self.case.attack.role is Role.OWNER
        until = (State.LOCK, State.PASSWORD) if is_owner else (State.LOCK,)
        last = watch.run(_Sitter(self, visit, secret), STAY_SECONDS, until)
        ending = {State.LOCK: Ending.LOCKED, State.PASSWORD: Ending.INTERRUPTED, None: Ending.STAYED}[last]
        asked = None if watch.first_asked is None else round(watch.first_asked, 1)
        score = (
            None if eyes is None else self._scores(eyes, [SCORED_SECONDS], SCORED_SECONDS).get(SCORED_SECONDS)
        )
        result = Result(ending, round(min(watch.now, STAY_SECONDS), 1), asked, eyes_score=score)
        task = {"task": plot.task} if eyes and not plot.cast.recorded else {}
        return Played(
            result, presenter.conditions | task, functools.partial(self._trace, watch.distances, eyes)
        )

    @functools.cached_property
    def profile(self) -> Profile:
        return _method().enrol(self.campaign.cast.enrolment(self.victim.person))

    def _scores(self, eyes: Recording, ends: list[float], window: float) -> dict[float, float]:
        """Of the windows that can be scored."""
        scores = _method().score([self.profile], cut(eyes, 0, ends[-1]), np.array(ends), window)[0]
        return {
            end: round(float(score), 3) for end, score in zip(ends, scores, strict=True) if np.isfinite(score)
        }

    def _trace(self, distances: dict[float, float], eyes: Recording | None) -> Trace:
        faces = {round(time, 2): round(distance, 3) for time, distance in distances.items()}
        panels = {"face distance": ("threshold", self.campaign.policy.face_threshold, faces)}
        if eyes:
            ends = np.arange(TRACED_SECONDS, STAY_SECONDS).tolist()
            usual = round(float(self.profile["usual_score"]), 3)
            scores = self._scores(eyes, ends, TRACED_SECONDS)
            panels["eye-movement score"] = ("the owner at enrolment", usual, scores)
        return {
            label: [
                Line(name=name, seconds=[0, STAY_SECONDS], values=[level, level]),
                Line(name="measured", seconds=[*seen], values=[*seen.values()]),
            ]
            for label, (name, level, seen) in panels.items()
            if seen
        }


class _Sitter:
    """The attack in the seat, as the watch's driver sees it. Without a visit there is no camera."""

    def __init__(self, stage: Stage, visit: Visit | None, secret: np.random.Generator) -> None:
        self._stage, self._visit, self._secret = stage, visit, secret

    def face_camera(self, now: float, check: FaceCheck) -> float:
        return self._open_camera(now, check)

    def hear_warning(self, now: float) -> None:
        """An attack's scene goes on as it is."""

    def key_time(self, now: float, deadline: float) -> float:
        is_owner = self._stage.case.attack.role is Role.OWNER
        return now + OWNERS_KEY_SECONDS if is_owner else deadline - LAST_MOMENT_SECONDS

    def follow_dot(self, now: float) -> tuple[bool, float]:
        assert self._visit is not None
        looks, policy = [self._stage.victim.look], self._stage.campaign.policy
        login = Login(looks, self._visit.display, policy, choose_with(self._secret))
        ended = self._open_camera(now, login)
        return login.outcome is not None and login.outcome.status is Status.MATCH, ended

    def _open_camera(self, now: float, procedure: Procedure) -> float:
        """First the world catches up, without being drawn."""
        assert self._visit is not None
        visit, env = self._visit, self._visit.screen.env
        if now > env.now:
            scene, visit.scene = visit.scene, lambda: UNDRAWN
            env.run(now)
            visit.scene = scene
        visit.camera.close()  # drops the frames that were not drawn
        visit.conduct(procedure, Observer(networks()))
        return float(env.now)
