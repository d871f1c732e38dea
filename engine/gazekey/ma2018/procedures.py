"""The method's enrolment and challenge."""

from collections.abc import Sequence

import numpy as np

from gazekey.auth.assessment import TURNS
from gazekey.auth.challenge.freshness import Chooser, choose_secretly
from gazekey.auth.evidence import Reason
from gazekey.auth.verdict import refuse
from gazekey.common.arrays import Array
from gazekey.common.outcome import Outcome, Status
from gazekey.common.stimulus import Area, Hint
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

    def __init__(
        self, area: Area, others: Array, choose: Chooser = choose_secretly, networks: str = ""
    ) -> None:
        super().__init__(area, LESSON_HINTS, choose)
        self.profile: Profile | None = None
        self._others, self._networks = others, networks

    @property
    def arrays(self) -> dict[str, Array]:
        return self.profile.to_arrays(self._networks) if self.profile else {}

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

    @property
    def objection(self) -> Reason | None:
        if self.outcome is None:
            return Reason.UNFINISHED
        if self.outcome.status is Status.OK:
            return None
        return Reason(str(self.outcome.details.get("reason", Reason.UNFINISHED)))

    def _conclude(self, take: Take) -> Outcome:
        followed = [profile for profile in self._profiles if profile.followed(take, self.area)]
        if any(profile.recognises(take) for profile in followed):
            return Outcome(Status.OK, "No objection.")
        return refuse(Reason.NOT_RECOGNISED if followed else Reason.NOT_FOLLOWED)
