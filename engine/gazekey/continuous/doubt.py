"""Decides, second by second, when the eyes at the tracker may be somebody else's."""

import numpy as np

from gazekey.arrays import Array
from gazekey.continuous.cuts import alike, cut, join
from gazekey.continuous.default import GLANCE_S, DefaultMethod, Profile
from gazekey.recordings.recording import Recording

KEPT_S = 8.0  # a glance, and the light that the pupil is still answering
MOST_KEPT_SAMPLES = 32_000
EXPECTED_SHARE = 0.3  # of the owner's usual score: glances below it raise doubt, those above ease it
LARGEST_CHANGE = 3.0  # a second
LIMIT = 6.0
STARE_S = 30.0  # eyes that are seen this long without a saccade are doubted


class Doubt:
    """A cumulative sum of how far each glance falls short of the owner (Page's test).

    Absent eyes are no evidence either way: an empty seat is the caller's to notice.
    """

    def __init__(self, method: DefaultMethod, profile: Profile) -> None:
        method.check(profile)
        self._method, self._profile = method, profile
        self._expected = EXPECTED_SHARE * float(profile["usual_score"])
        self.reset()

    @property
    def level(self) -> float:
        """0 is no doubt, and 1 is enough to ask."""
        return self._sum / LIMIT

    def reset(self) -> None:
        """Forgets everything, as after a passed challenge."""
        self._sum = 0.0
        self._recent: Recording | None = None

    def feed(self, chunk: Recording) -> bool:
        """Takes the next samples. Once True, it stays so until `reset`."""
        if len(chunk.time) and self._sum < LIMIT:
            recent, since = chunk, chunk.time[0]
            if self._recent and _continues(self._recent, chunk):
                recent, since = join(self._recent, chunk), self._recent.time[-1]
            self._weigh(recent, since)
            oldest = recent.time[-MOST_KEPT_SAMPLES:][0]
            self._recent = cut(recent, max(oldest, recent.time[-1] - KEPT_S), np.inf)
        return self._sum >= LIMIT

    def _weigh(self, recent: Recording, since: float) -> None:
        """Each glance counts for the time that eyes were seen since the last, however chunks are cut."""
        seen = recent.time[(recent.time > since) & np.isfinite(recent.mean_gaze()[:, 0])]
        if not len(seen):
            return
        _, counts = np.unique((seen[-1] - seen) // 1, return_counts=True)
        ends = seen[counts[::-1].cumsum() - 1]
        scores = self._method.score([self._profile], recent, ends, GLANCE_S)[0]
        seconds = np.minimum(counts[::-1] / recent.rate_hz, 1)
        for change in self._changes(scores) * seconds:
            if self._sum < LIMIT:
                self._sum = max(0.0, self._sum + float(change))

    def _changes(self, scores: Array) -> Array:
        shortfall = np.clip(self._expected - scores, -LARGEST_CHANGE, LARGEST_CHANGE)
        return np.nan_to_num(shortfall, nan=LIMIT / STARE_S)


def _continues(recent: Recording, chunk: Recording) -> bool:
    """False after a long silence, a restarted clock or a change of tracker. The doubt itself carries on."""
    return alike(recent, chunk) and bool(0 < chunk.time[0] - recent.time[-1] < KEPT_S)
