"""The nose must shift against the cheeks as the head turns. Paper, flat or bent, has none."""

import math
import statistics
from collections.abc import Sequence

from gazekey.auth.evidence import Answer
from gazekey.auth.liveness.check import Sources
from gazekey.common.sample import Need, Sample

MIN_RELIEF_DEG = 3.5  # between simulated faces and simulated bent prints
# On real clips a fit can go astray, and show relief without a turn.
MIN_TURN_DEG = 4.0
MIN_FRAMES = 3  # with such a turn
# Shares are of the whole turn. One real person's range from 0.44 to 0.93, so the enrolled one is no promise.
OF_ENROLLED_SHARE = 0.6
LEAST_SHARES = (0.42, 0.48)  # the limit stays between these; simulated bent prints reach 0.37
MAX_SHARE = 1.3


def relief_share(samples: Sequence[Sample]) -> float | None:
    """What the nose usually shows of a turn, for this face before this camera."""
    reliefs = [sample.relief for sample in samples if sample.relief]
    shares = [each.by_nose / each.turned for each in reliefs if abs(each.turned) >= MIN_TURN_DEG]
    return statistics.median(shares) if len(shares) >= MIN_FRAMES else None


def relief_margin(samples: Sequence[Sample], enrolled_share: float | None = None) -> float | None:
    """Degrees, in the last sample. The turn so far must agree, since a bent print has lucky frames."""
    if not samples or (relief := samples[-1].relief) is None:
        return None
    turned, by_nose = abs(relief.turned), relief.by_nose * math.copysign(1, relief.turned)
    lowest, highest = LEAST_SHARES
    share = (
        highest if enrolled_share is None else min(max(OF_ENROLLED_SHARE * enrolled_share, lowest), highest)
    )
    least, most = max(MIN_RELIEF_DEG, share * turned), MAX_SHARE * turned
    usually = (relief_share(samples) or 0.0) * turned
    return min(by_nose - least, most - by_nose, turned - MIN_TURN_DEG, usually - share * turned)


def shows_relief(samples: Sequence[Sample], enrolled_share: float | None = None) -> bool:
    margin = relief_margin(samples, enrolled_share)
    return margin is not None and margin >= 0


class ReliefCheck:
    """The frame that shows relief must also show the right face."""

    name = "relief"
    advice = "The head did not turn. When the arrow shows, turn your head its way until it is full."

    def __init__(self, sources: Sources) -> None:
        self._turn, self._share = sources.turn, sources.look.relief_share
        self._answer: Answer | None = None

    def needs(self, time: float) -> Need:
        turn = self._turn
        if self._answer or time < turn.opens:
            return Need.TRACK
        has_just_tried = time < turn.face_due < math.inf
        if not has_just_tried and shows_relief(turn.samples, self._share):
            return Need.GAZE | Need.RELIEF | Need.FACE
        return Need.GAZE | Need.RELIEF if turn.is_worth_measuring(time) else Need.TRACK

    def see(self, sample: Sample) -> None:
        if self._turn.shows_right_face and shows_relief(self._turn.samples, self._share):
            self._answer = Answer.PASSED

    def answer(self) -> Answer | None:
        return self._answer

    def margin(self) -> float | None:
        samples = self._turn.samples
        margins = (relief_margin(samples[: end + 1], self._share) for end in range(len(samples)))
        return max((margin for margin in margins if margin is not None), default=None)
