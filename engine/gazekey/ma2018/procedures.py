"""The method's enrolment and challenge, and how each follows the default one."""

from collections.abc import Sequence

import numpy as np

from gazekey.auth.assessment import TURNS
from gazekey.auth.challenge.dots import FACE_LOST, NOT_FOLLOWED, NOT_RECOGNISED
from gazekey.auth.challenge.freshness import Chooser, choose_secretly
from gazekey.auth.procedure import Event, Procedure
from gazekey.common.arrays import Array
from gazekey.common.outcome import Outcome, Status
from gazekey.common.sample import Need, Sample
from gazekey.common.stimulus import NO_TINT, Area, Hint
from gazekey.ma2018.gliding import Gliding
from gazekey.ma2018.profile import Profile
from gazekey.ma2018.route import DROPPED_SECONDS, ROUND_SECONDS, ROUNDS
from gazekey.ma2018.take import Take

# One sitting must stand for all later ones, so the head turns this way and that.
LESSON_HINTS = [hint for turn in TURNS for hint in (Hint.NONE, turn)] * 3
LEEWAY = 0.5  # even so, a later visit can lie far from all that was learned
LESSON_SECONDS = DROPPED_SECONDS + ROUND_SECONDS * len(LESSON_HINTS)
CHALLENGE_SECONDS = DROPPED_SECONDS + ROUND_SECONDS * ROUNDS
CANNOT_FOLLOW = (
    "The gaze network cannot follow your eyes. Use the whole screen, or train it on your own video."
)


class Lesson(Gliding):
    """Sets the user's rounds against `others`, each in two sittings. `profile` is set if that worked."""

    def __init__(self, area: Area, others: Array, choose: Chooser = choose_secretly) -> None:
        super().__init__(area, LESSON_HINTS, choose)
        self.profile: Profile | None = None
        self._others = others

    def _conclude(self, take: Take) -> Outcome:
        first, second = self._others.swapaxes(0, 1)
        # The user in other seats and light: changed as each of the others changed between sittings.
        own = np.vstack([take.rounds, np.resize(take.rounds, first.shape) + second - first])
        features = np.vstack([own, first, second])
        profile = Profile.fit([take], features, np.arange(len(features)) < len(own), LEEWAY)
        as_in_a_login = np.array([hint is Hint.NONE for hint in LESSON_HINTS])
        if not profile.followed(Take(*(part[as_in_a_login] for part in take)), self.area):
            return Outcome(Status.POOR, CANNOT_FOLLOW)
        self.profile = profile
        return Outcome(Status.OK, "Enrolled.")


class Challenge(Gliding):
    """It never ends in MATCH: an SVM that knows only rendered strangers must not grant access."""

    def __init__(self, area: Area, profiles: Sequence[Profile], choose: Chooser = choose_secretly) -> None:
        super().__init__(area, [Hint.NONE] * ROUNDS, choose)
        self._profiles = profiles

    def _conclude(self, take: Take) -> Outcome:
        followed = [profile for profile in self._profiles if profile.followed(take, self.area)]
        if any(profile.recognises(take) for profile in followed):
            return Outcome(Status.OK, "No objection.")
        return Outcome(Status.NO_MATCH, NOT_RECOGNISED if followed else NOT_FOLLOWED)


class Sequel:
    """`first`, and if that succeeds `second`, on the same face track. The second can only refuse."""

    def __init__(self, first: Procedure, second: Procedure) -> None:
        self.outcome: Outcome | None = None
        self.due = first.due
        self._first, self.second, self._now = first, second, first
        self._track: int | None = None

    def needs(self, time: float) -> Need:
        return self._now.needs(time)

    def see(self, sample: Sample) -> None:
        if self._now is self._first:
            self._track = sample.track
        elif sample.track is None or sample.track != self._track:
            self.outcome = Outcome(Status.NO_MATCH, FACE_LOST)
        self._now.see(sample)

    def advance(self, now: float) -> list[Event]:
        if self.outcome:
            return []
        events = self._now.advance(now)
        self.due, ended = self._now.due, self._now.outcome
        if ended and self._now is self.second:
            self.outcome = self._first.outcome if ended.status is Status.OK else ended
        elif ended and ended.status in (Status.MATCH, Status.OK):
            self._now, self.due = self.second, now
            events.append(NO_TINT)
        else:
            self.outcome = ended
        return events
