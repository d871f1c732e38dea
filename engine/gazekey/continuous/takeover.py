"""Decides, second by second, when the eyes at the tracker may be somebody else's."""

from collections import deque

import numpy as np

from gazekey.common.arrays import Array
from gazekey.continuous.default import DefaultMethod, Profile, usual_score
from gazekey.continuous.observation import Summary, pooled, stacked
from gazekey.continuous.pool import Pool
from gazekey.continuous.stream import SHORTEST_S, Second, Stream
from gazekey.recordings.recording import Recording

# All were chosen on two of the five folds of docs/results.md, and on simulated people.
# A score below its bar raises suspicion, and one above eases it. Each pair is for single windows, which soon
# catch a plain stranger, and for their pool, which in time catches one who resembles the owner.
BARS = np.array([-1.0, 0.0])  # scores
BAR_RISES = np.array([0.3, 0.4])  # for each unit of the owner's usual score
LIMITS = np.array([12.0, 25.0])  # summed shortfall, in weighted score-seconds
WEIGHT_POWERS = np.array([1.5, 1.0])  # blinks and noise pull a window down, so weak ones count for less still
STARE_S = 30.0  # eyes that are seen this long without a saccade are suspect
STARE_RELIEF_S = 10.0  # for each unit of weight

PROOF_S = 20.0  # from the eyes' return until they must have shown to be the owner's
LEAST_IN_VIEW_S = 6.0  # of those, or the time is extended
PROOF_BAR = -1.5  # the score of all saccades since the return
PROOF_BAR_RISE = 0.72  # for each unit of the owner's usual score
LOWEST_PROOF_BAR = 1.3
EARLY_MARGIN = 4.0  # over that bar, falling to nothing as time runs out
# Whoever returns is compared with the profile, moved toward the last undoubted minute before the break.
BEFORE_WINDOWS = 60
BEFORE_STEP = 0.5


class TakeoverDetector:
    """Whoever comes into view must soon score as the owner. After that, doubt has to pile up.

    It does so in cumulative sums of how far each window, and their pool, fall short (Page's test).
    Absent eyes are no evidence either way: an empty seat is the caller's to notice.
    """

    def __init__(self, method: DefaultMethod, profile: Profile) -> None:
        method.check(profile)
        self._method = method
        self.profile = profile
        self.reset()

    @property
    def level(self) -> float:
        """0 is no suspicion, and 1 is enough to ask."""
        return max(float((self._shortfalls / LIMITS).max()), self._stare / STARE_S, float(self._unproved))

    def reset(self) -> None:
        """Forgets everything, as after a passed challenge."""
        self._stream = Stream(self._method)
        self._shortfalls = np.zeros(len(LIMITS))
        self._pool = Pool()
        self._stare = 0.0
        self._since_return: list[Second] = []
        self._before: deque[Summary] = deque(maxlen=BEFORE_WINDOWS)
        self._unproved = False

    def feed(self, chunk: Recording) -> bool:
        """Takes the next samples. Once True, it stays so until `reset`."""
        for second in self._stream.feed(chunk):
            self.see(second)
        return self.level >= 1

    def see(self, second: Second, allowance: float = 0.0) -> None:
        """`allowance` is added to every score."""
        if self.level >= 1:
            return
        windows = stacked([second.summary, self._pool.add(second.summary)])
        self._accumulate(second, self._method.compare([self.profile], windows, second.rate_hz)[0] + allowance)
        if second.after_break or self._since_return:  # a further break buys no time
            self._since_return.append(second)
            self._judge_return(allowance)
        elif not self._shortfalls.any():
            self._before.append(second.summary)

    def _accumulate(self, second: Second, scores: Array) -> None:
        shortfalls = np.nan_to_num(BARS + BAR_RISES * usual_score(self.profile) - scores)
        weight = float(second.summary.weight[0])
        change = shortfalls * (weight / second.length) ** WEIGHT_POWERS * second.length
        self._shortfalls = np.maximum(0, self._shortfalls + change)
        self._stare = max(0.0, self._stare + second.in_view - STARE_RELIEF_S * weight)

    def _judge_return(self, allowance: float) -> None:
        first, last = self._since_return[0], self._since_return[-1]
        in_view = sum(max(each.length, SHORTEST_S) for each in self._since_return)
        elapsed = last.end - first.end + first.length
        is_due = elapsed + last.length / 2 >= PROOF_S and in_view >= LEAST_IN_VIEW_S
        bar = max(LOWEST_PROOF_BAR, PROOF_BAR + PROOF_BAR_RISE * usual_score(self.profile))
        margin = 0 if is_due else EARLY_MARGIN * (1 - in_view / PROOF_S)
        expected = self.profile
        if self._before:
            expected = self._method.moved(expected, pooled(list(self._before)), BEFORE_STEP)
        seen = pooled([each.summary for each in self._since_return])
        if self._method.compare([expected], seen, last.rate_hz)[0, 0] + allowance >= bar + margin:
            self._since_return = []
        else:
            self._unproved = is_due
