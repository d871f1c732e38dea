"""Follows one user's eye movements, and lets the profile learn just after a passed challenge."""

import functools

import numpy as np

from gazekey.continuous.default import DefaultMethod, Profile
from gazekey.continuous.takeover import TakeoverDetector
from gazekey.recordings.cuts import join
from gazekey.recordings.recording import Recording

PRESENT_SHARE = 0.2  # of a chunk's samples
LEARNING_CHUNKS = 20


class EyeWatch:
    def __init__(self, method: DefaultMethod, profile: Profile) -> None:
        self._method, self._profile = method, profile
        self._doubt = TakeoverDetector(method, profile)
        self._lesson: list[Recording] | None = None
        self.present = self.doubted = False

    def restart(self, *, learn: bool = False) -> None:
        """What came before a challenge may be a stranger's, so only what follows it is learned."""
        self._doubt.reset()
        self.doubted = False
        self._lesson = [] if learn else None

    def feed(self, chunk: Recording) -> Profile | None:
        """Returns the profile if it has just changed."""
        self.present = bool(len(chunk.time) and np.isfinite(chunk.mean_gaze()[:, 0]).mean() >= PRESENT_SHARE)
        self.doubted = self._doubt.feed(chunk)
        if self._lesson is None or self.doubted or not self.present:
            self._lesson = None
            return None
        self._lesson.append(chunk)
        if len(self._lesson) < LEARNING_CHUNKS:
            return None
        self._profile = self._method.adapt(self._profile, functools.reduce(join, self._lesson))
        self._doubt, self._lesson = TakeoverDetector(self._method, self._profile), None
        return self._profile
