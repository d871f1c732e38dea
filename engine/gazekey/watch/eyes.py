"""Follows one user's eye movements, and lets the profile learn just after a passed challenge."""

import functools
from collections.abc import Callable

import numpy as np

from gazekey.continuous.default import DefaultMethod, Profile
from gazekey.continuous.takeover import TakeoverDetector
from gazekey.recordings.cuts import join
from gazekey.recordings.recording import Recording
from gazekey.watch.actions import ReadEyes
from gazekey.watch.results import EyesSeen

PRESENT_SHARE = 0.2  # of a chunk's samples; chosen to be well under what blinks leave
LEARNING_CHUNKS = 20  # of about a second: one scored window


class EyeWatch:
    """Carries out `ReadEyes`. `save` gets the profile whenever it has learned."""

    def __init__(self, method: DefaultMethod, profile: Profile, save: Callable[[Profile], None]) -> None:
        self._method, self._profile, self._save = method, profile, save
        self._detector = TakeoverDetector(method, profile)
        self._lesson: list[Recording] | None = None

    def read(self, action: ReadEyes, chunk: Recording | None) -> EyesSeen:
        """`chunk` is None if the tracker failed."""
        if action.restart:  # what came before a challenge may be a stranger's
            self._detector.reset()
            self._lesson = [] if action.learn else None
        seen = EyesSeen() if chunk is None else EyesSeen(_shows_eyes(chunk), self._detector.feed(chunk))
        if chunk is None or seen.suspect or not seen.present:
            self.stop_learning()
        elif self._lesson is not None:
            self._lesson.append(chunk)
            if len(self._lesson) == LEARNING_CHUNKS:
                self._learn(functools.reduce(join, self._lesson))
        return seen

    def stop_learning(self) -> None:
        self._lesson = None

    def _learn(self, lesson: Recording) -> None:
        self._profile = self._method.adapt(self._profile, lesson)
        self._detector, self._lesson = TakeoverDetector(self._method, self._profile), None
        self._save(self._profile)


def _shows_eyes(chunk: Recording) -> bool:
    return bool(len(chunk.time) and np.isfinite(chunk.mean_gaze()[:, 0]).mean() >= PRESENT_SHARE)
