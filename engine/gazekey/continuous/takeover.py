"""Decides, second by second, when the eyes at the tracker may be somebody else's."""

import numpy as np

from gazekey.continuous.default import SHORT_WINDOW_S, DefaultMethod, Profile
from gazekey.continuous.observation import Summary
from gazekey.continuous.pool import Pool, stacked
from gazekey.continuous.trace import seen_eyes
from gazekey.recordings.cuts import alike, cut, join
from gazekey.recordings.recording import Recording

KEPT_S = 2.0  # a short window, and the noise around its saccades
KEPT_WITH_LIGHT_S = 8.0  # the pupil is still answering light this old
MOST_KEPT_SAMPLES = 32_000  # that time at twice the fastest tracker's rate

# A score below its bar raises suspicion, and one above eases it. Each pair is for single windows, which soon
# catch a plain stranger, and for their pool, which in time catches one who resembles the owner.
# All were chosen on the real takeovers of docs/eye-movements.md.
BARS = np.array([-0.7, 1.0])  # scores, in standard deviations above strangers
BAR_RISES = np.array([0.3, 0.4])  # for each unit of the owner's usual score
LIMITS = np.array([4.0, 25.0])  # summed shortfall, in weighted score-seconds
WEIGHT_POWERS = np.array([1.5, 1.0])  # blinks and noise pull a window down, so weak ones count for less still
STARE_S = 30.0  # eyes that are seen this long without a saccade are suspect
STARE_RELIEF_S = 10.0  # for each unit of weight


class TakeoverDetector:
    """Cumulative sums of how far each window, and their pool, fall short of the owner (Page's test).

    Absent eyes are no evidence either way: an empty seat is the caller's to notice.
    """

    def __init__(self, method: DefaultMethod, profile: Profile) -> None:
        method.check(profile)
        self._method, self._profile = method, profile
        self._bars = BARS + BAR_RISES * profile["usual_score"]
        self.reset()

    @property
    def level(self) -> float:
        """0 is no suspicion, and 1 is enough to ask."""
        return max(float((self._shortfalls / LIMITS).max()), self._stare / STARE_S)

    def reset(self) -> None:
        """Forgets everything, as after a passed challenge."""
        self._shortfalls = np.zeros(len(LIMITS))
        self._pool = Pool()
        self._stare = 0.0
        self._recent: Recording | None = None

    def feed(self, chunk: Recording) -> bool:
        """Takes the next samples. Once True, it stays so until `reset`."""
        if len(chunk.time) and self.level < 1:
            recent, since = chunk, chunk.time[0]
            if self._recent and _continues(self._recent, chunk):
                recent, since = join(self._recent, chunk), self._recent.time[-1]
            self._weigh(recent, since)
            self._recent = _tail(recent)
        return self.level >= 1

    def _weigh(self, recent: Recording, since: float) -> None:
        """Windows end a second apart. Each counts for the time that is new, however chunks are cut."""
        seen = recent.time[seen_eyes(recent).any(axis=1) & (recent.time > since - SHORT_WINDOW_S)]
        if not len(seen) or recent.time[-1] == since:
            return
        count = max(1, round(recent.time[-1] - since))
        seconds = (recent.time[-1] - since) / count
        ends = since + seconds * np.unique(np.clip(np.ceil((seen - since) / seconds), 1, count))
        windows = self._method.observe(recent).windows(ends, SHORT_WINDOW_S)
        shares = windows._replace(weight=windows.weight * seconds)
        pools = [self._pool.add(Summary(*(rows[[at]] for rows in shares))) for at in range(len(ends))]
        scores = self._method.compare([self._profile], stacked([windows, *pools]), recent.rate_hz)
        shortfalls = np.nan_to_num(self._bars - scores.reshape(2, -1).T)
        in_view = np.searchsorted(seen, ends, "right") - np.searchsorted(seen, ends - seconds, "right")
        for shortfall, weight, samples in zip(shortfalls, windows.weight, in_view, strict=True):
            if self.level < 1:
                change = shortfall * weight**WEIGHT_POWERS * seconds
                self._shortfalls = np.maximum(0, self._shortfalls + change)
                relief = STARE_RELIEF_S * weight * seconds
                self._stare = max(0.0, self._stare + float(samples / recent.rate_hz - relief))


def _tail(recent: Recording) -> Recording:
    lit = recent.ambient_lux is not None or recent.screen_brightness is not None
    start = recent.time[-1] - (KEPT_WITH_LIGHT_S if lit else KEPT_S)
    return cut(recent, max(start, recent.time[-MOST_KEPT_SAMPLES:][0]), np.inf)


def _continues(recent: Recording, chunk: Recording) -> bool:
    """False after a long silence, a restarted clock or a change of tracker. The suspicion carries on."""
    return alike(recent, chunk) and bool(0 < chunk.time[0] - recent.time[-1] < KEPT_WITH_LIGHT_S)
