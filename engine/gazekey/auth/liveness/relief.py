"""The nose must shift against the cheeks as the head turns. Paper, flat or bent, has none."""

import math

from gazekey.auth.evidence import Answer
from gazekey.auth.liveness.check import Sources
from gazekey.common.sample import Need, Relief, Sample

# Both limits lie between simulated faces and simulated bent prints.
MIN_RELIEF_DEG = 3.5
MIN_RELIEF_SHARE = 0.48  # of the whole turn
# On real clips a fit can go astray, and show relief without a turn. Real turns give a share of 0.5 to 0.9.
MIN_TURN_DEG = 4.0
MAX_RELIEF_SHARE = 1.3


def relief_margin(relief: Relief) -> float:
    """Degrees."""
    turned, by_nose = abs(relief.turned), relief.by_nose * math.copysign(1, relief.turned)
    least, most = max(MIN_RELIEF_DEG, MIN_RELIEF_SHARE * turned), MAX_RELIEF_SHARE * turned
    return min(by_nose - least, most - by_nose, turned - MIN_TURN_DEG)


def shows_relief(sample: Sample) -> bool:
    return sample.relief is not None and relief_margin(sample.relief) >= 0


class ReliefCheck:
    """The frame that shows relief must also show the right face."""

    name = "relief"
    advice = "The head did not turn. When asked, shake it gently from side to side."

    def __init__(self, sources: Sources) -> None:
        self._turn = sources.turn
        self._answer: Answer | None = None

    def needs(self, time: float) -> Need:
        turn = self._turn
        if self._answer or time < turn.opens:
            return Need.TRACK
        has_just_tried = time < turn.face_due < math.inf
        worth_a_face = turn.samples and shows_relief(turn.samples[-1]) and not has_just_tried
        return Need.GAZE | Need.RELIEF | (Need.FACE if worth_a_face else Need.TRACK)

    def see(self, sample: Sample) -> None:
        if self._turn.shows_right_face and shows_relief(sample):
            self._answer = Answer.PASSED

    def answer(self) -> Answer | None:
        return self._answer

    def margin(self) -> float | None:
        return max((relief_margin(each.relief) for each in self._turn.samples if each.relief), default=None)
