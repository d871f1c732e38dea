"""Follows one user's eye movements, and lets the profile learn just after they have proved who they are."""

from collections.abc import Callable

import numpy as np

from gazekey.continuous.default import LARGEST_STEP, UNRECORDED, DefaultMethod, Profile
from gazekey.continuous.observation import pooled
from gazekey.continuous.repeats import REPEATED, Repeats
from gazekey.continuous.stream import Second, Stream
from gazekey.continuous.takeover import TakeoverDetector
from gazekey.recordings.recording import Recording
from gazekey.watch.actions import ReadEyes
from gazekey.watch.results import EyesSeen

PRESENT_SHARE = 0.2  # of a chunk's samples; chosen to be well under what blinks leave
LESSON_SECONDS = 20  # one scored window
SHORTEST_LESSON_SECONDS = 8  # in less, a stranger may score well by chance
LESSON_WAIT_READS = 2  # for the eyes to come up from the keyboard
LESSON_ALLOWANCE = 1.5  # score; or an owner on a bad day would be asked again before the lesson ends
LEAST_LESSON_SCORE = 1.3  # against the enrolment, which never moves; most strangers score less
WATCH_STEP = 0.6  # the share of the way to a lesson that the profile goes for this watch alone


class EyeWatch:
    """Carries out `ReadEyes`. `save` gets the profile whenever it has learned for good.

    Only a proof starts a lesson, so a sitter who is merely not doubted never moves the profile.
    """

    def __init__(
        self,
        method: DefaultMethod,
        profile: Profile,
        save: Callable[[Profile], None],
        *,
        notice_repeats: bool = True,
    ) -> None:
        self._method, self._stored, self._save = method, profile, save
        self._detector = TakeoverDetector(method, profile)
        self._stream = Stream(method)
        self._repeats = Repeats((UNRECORDED | profile)["fingerprint"]) if notice_repeats else None
        self._replayed = self._interrupted = self._saves = False
        self._lesson: list[Second] | None = None
        self._absent_reads = 0

    @property
    def suspect(self) -> bool:
        return self._replayed or self._detector.level >= 1

    def read(self, action: ReadEyes, chunk: Recording | None) -> EyesSeen:
        """`chunk` is None if the tracker failed."""
        if action.restart:
            self.restart(action)
        present = chunk is not None and _shows_eyes(chunk)
        if not present:
            self._absent_reads += 1
            if self._lesson != [] or self._absent_reads > LESSON_WAIT_READS:
                self.stop_learning()
        for second in self._stream.feed(chunk) if chunk else []:
            self.see(second)
        return EyesSeen(present, self.suspect)

    def restart(self, action: ReadEyes) -> None:
        """What came before a challenge may be a stranger's."""
        self._detector.reset()
        self._replayed, self._interrupted, self._absent_reads = False, True, 0
        self._lesson, self._saves = [] if action.learn or action.adapt else None, action.learn
        if self._repeats:
            self._repeats.excuse()

    def see(self, second: Second) -> None:
        if second.after_break and self._lesson:
            self.stop_learning()
        second = second._replace(after_break=second.after_break or self._interrupted)
        self._interrupted = False
        if self._repeats and self._repeats.see(second.saccade_times, second.moves) >= REPEATED:
            self._replayed = True
        self._detector.see(second, 0 if self._lesson is None else LESSON_ALLOWANCE)
        if self.suspect:
            self._lesson = None
        elif self._lesson is not None:
            self._lesson.append(second)
            if len(self._lesson) == LESSON_SECONDS:
                self._learn(self._lesson, self._saves)

    def stop_learning(self) -> None:
        """The eyes are lost, whatever the tracker's clock will say. Part of a lesson serves this watch."""
        if self._lesson and len(self._lesson) >= SHORTEST_LESSON_SECONDS:
            self._learn(self._lesson, save=False)
        self._lesson, self._interrupted = None, True

    def _learn(self, seconds: list[Second], save: bool) -> None:
        self._lesson, lesson = None, pooled([second.summary for second in seconds])
        enrolled = self._stored | {name: self._stored[f"enrolled_{name}"] for name in ("shape", "traits")}
        if self._method.compare([enrolled], lesson, seconds[-1].rate_hz)[0, 0] >= LEAST_LESSON_SCORE:
            self._detector.profile = self._method.moved(self._detector.profile, lesson, WATCH_STEP)
            if save:
                self._stored = self._method.moved(self._stored, lesson, LARGEST_STEP)
                self._save(self._stored)


def _shows_eyes(chunk: Recording) -> bool:
    return bool(len(chunk.time) and np.isfinite(chunk.mean_gaze()[:, 0]).mean() >= PRESENT_SHARE)
