"""Somebody sits down at an unlocked session, and the engine's watcher decides when to lock it."""

import functools

import numpy as np

from gazekey.auth.challenge.freshness import choose_with
from gazekey.auth.login import Login
from gazekey.common.outcome import Status
from gazekey.common.watch_state import State
from gazekey.continuous.default import DefaultMethod, Profile, load_method, usual_score
from gazekey.recordings.cuts import cut
from gazekey.recordings.recording import Recording
from gazekey.vision.observer import Observer
from gazekey.watch import results
from gazekey.watch.actions import CheckFace, CheckLight
from gazekey.watch.eyes import EyeWatch
from gazekey.watch.face_watch import FaceWatch
from gazekey.watch.loop import TICK_SECONDS
from gazekey_attacks.attack import Role
from gazekey_attacks.context import AttackContext
from gazekey_attacks.kinds.artificial_eyes import ArtificialEyes
from gazekey_attacks.kinds.films import Frozen
from gazekey_attacks.kinds.gaze_replay import GazeReplay
from gazekey_attacks.levels.logins import Presenter
from gazekey_attacks.levels.stage import Played, Stage
from gazekey_attacks.levels.takeover import Takeover
from gazekey_attacks.planning.participants import networks
from gazekey_attacks.planning.plan import STAY_SECONDS
from gazekey_attacks.planning.plugin import eyes_of
from gazekey_attacks.trial import Ending, Line, Result, Trace
from gazekey_sim.actors import Setting
from gazekey_sim.trials.watch import Tracking, VirtualWatch
from gazekey_sim.trials.watched_camera import WatchedCamera
from gazekey_sim.video.webcam import Scene

SCORED_SECONDS = 20.0  # the window of a session's eye-movement score, as in `evaluate continuous`
TRACED_SECONDS = 3.0  # the windows of a drawn trace
OWNERS_KEY_SECONDS = 1.8  # from the bell; assumed
LAST_MOMENT_SECONDS = 1.5 * TICK_SECONDS  # an intruder puts off the dot for as long as they can
BLIND_TRYING_SHARE = 0.1  # of those who cannot follow the dot try it all the same, to gain its seconds


@functools.cache
def _method() -> DefaultMethod:
    return load_method()


class Sessions(Stage):
    def play(self, plot: AttackContext, secret: np.random.Generator) -> Played:
        presenter = Presenter(self.case.attack, plot)
        sitter = _Sitter(self, plot, presenter, secret)
        eyes = eyes_of(self.case.attack, plot, STAY_SECONDS) if self.case.tracker else None
        tracking = Tracking(self._eye_watch(plot), eyes) if eyes else None
        watch = VirtualWatch(self.campaign.policy, self.case.level == "video", tracking, sitter.start)
        is_owner = self.case.attack.role is Role.OWNER
        until = (State.LOCK, State.PASSWORD) if is_owner else (State.LOCK,)
        last = watch.run(sitter, STAY_SECONDS, until)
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

    def _eye_watch(self, plot: AttackContext) -> EyeWatch:
        """A short real recording is played round and round, which must not count against its person."""
        looped = bool(plot.cast.recorded) and not isinstance(self.case.attack, GazeReplay)
        return EyeWatch(_method(), self.profile, lambda learned: None, notice_repeats=not looped)

    def _scores(self, eyes: Recording, ends: list[float], window: float) -> dict[float, float]:
        """Of the windows that can be scored."""
        scores = _method().score([self.profile], cut(eyes, 0, ends[-1]), np.array(ends), window)[0]
        return {
            end: round(float(score), 3) for end, score in zip(ends, scores, strict=True) if np.isfinite(score)
        }

    def _trace(self, distances: dict[float, float], eyes: Recording | None) -> Trace:
        faces = {round(time, 2): round(distance, 3) for time, distance in distances.items() if time >= 0}
        panels = {"face distance": ("threshold", self.campaign.policy.face_threshold, faces)}
        if eyes:
            ends = np.arange(TRACED_SECONDS, STAY_SECONDS).tolist()
            usual = round(usual_score(self.profile), 3)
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
    """The attack in the seat, as the watch's driver sees it. It arrives at time 0, and the owner was before.

    The dot is a login of its own, in the same room and from the same seat.
    """

    def __init__(
        self, stage: Stage, plot: AttackContext, presenter: Presenter, secret: np.random.Generator
    ) -> None:
        self.start = 0.0
        self._stage, self._plot, self._presenter, self._secret = stage, plot, presenter, secret
        self._attack, self._seed = stage.case.attack, [int(secret.integers(2**63))]
        if stage.case.level == "video":
            self._camera = self._watched_camera()

    def use_camera(self, now: float, action: CheckFace | CheckLight) -> tuple[results.Result, float]:
        self._camera.is_stuck = now > 0 and isinstance(self._attack, Frozen) and not self._attack.noise
        return self._camera.use(now, action)

    def hear_warning(self, now: float) -> None:
        """An attack's scene goes on as it is."""

    def key_time(self, now: float, deadline: float) -> float:
        if self._attack.role is Role.OWNER:
            return now + OWNERS_KEY_SECONDS
        is_blind = self._attack.blind or isinstance(self._attack, ArtificialEyes)
        tries = self._secret.random() < BLIND_TRYING_SHARE or not is_blind
        return deadline - LAST_MOMENT_SECONDS if tries else np.inf

    def follow_dot(self, now: float) -> tuple[bool, float]:
        visit = self._plot.cast.visit(self._presenter, self._plot.victim.person, self._seed)
        looks, policy = [self._stage.victim.look], self._stage.campaign.policy
        outcome = visit.conduct(
            Login(looks, visit.display, policy, choose_with(self._secret)), Observer(networks())
        )
        return outcome.status is Status.MATCH, now + visit.screen.now

    def _watched_camera(self) -> WatchedCamera:
        takeover = Takeover(self._attack.arrival, self._secret)

        def actor(setting: Setting) -> Scene:
            scene = self._presenter(setting)
            return scene if self._attack.role is Role.OWNER else takeover.scene(self._plot, setting, scene)

        self.start = -takeover.arrives_at
        looks, threshold = [self._stage.victim.look], self._stage.campaign.policy.face_threshold
        face = FaceWatch(networks(), looks, threshold, lambda count: int(self._secret.integers(count)))
        visit = self._plot.cast.visit(actor, self._plot.victim.person, self._seed)
        return WatchedCamera(visit, face, self._secret, self.start)
