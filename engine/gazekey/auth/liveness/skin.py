"""The light must come back as from skin. Glass in front of a picture is prompt, but only adds a veil."""

import numpy as np

from gazekey.auth.evidence import Answer
from gazekey.auth.liveness.check import Sources
from gazekey.auth.liveness.contrast import Share
from gazekey.auth.liveness.prompt import SLACK_SECONDS
from gazekey.auth.liveness.reflection import has_bad_run
from gazekey.common.sample import Need, Sample

# Contrasts are as `Echo` has them. All of these come from simulated faces and tablets.
HALFWAY = 0.56  # between skin's 0.75 to 1 and a veil's 0.1 to 0.35; a soft picture brings both nearer to it
VEIL_LOSS = 0.5  # from one to the other
HALFWAY_PER_SECOND = 7  # of lateness: the weaker a veil before a relit picture, the later the two seem
EARLIEST_ERROR = 0.08  # a machine can add to a veil only after a while, so each step's first light is judged
SITTING_ERROR = 0.06  # what no number of frames removes
ONE_STEP_ERROR = 0.12  # the same, for one step by itself
PASSING_ODDS = 3.0  # log odds, which keep their meaning however often they are looked at
FAILING_ODDS = -8.0
UNVEILED_DOUBT = 0.35  # the chance of being late that still passes; this light is the noisier


class SkinCheck:
    name = "skin"
    advice = "The screen's light did not come back as from skin. Make the screen brighter, or sit closer."

    def __init__(self, sources: Sources) -> None:
        self._reflection = sources.reflection

    def needs(self, time: float) -> Need:
        return Need.COLOUR

    def see(self, sample: Sample) -> None:
        """`Reflection` has it."""

    def answer(self) -> Answer | None:
        if (contrast := self._reflection.contrast) is None:
            return None
        odds = self._odds(contrast.earliest(EARLIEST_ERROR), SITTING_ERROR)
        by_step = np.array([self._odds(each, ONE_STEP_ERROR) for each in contrast.by_step()])
        if odds < FAILING_ODDS or has_bad_run(-by_step):
            return Answer.FAILED
        return Answer.PASSED if odds >= PASSING_ODDS and self._is_prompt_without_veil() else None

    def margin(self) -> float | None:
        """Log odds."""
        if (contrast := self._reflection.contrast) is None:
            return None
        return self._odds(contrast.earliest(EARLIEST_ERROR), SITTING_ERROR) - PASSING_ODDS

    def _is_prompt_without_veil(self) -> bool:
        """Glass can be prompt for a relit picture that is not."""
        assert self._reflection.unveiled is not None
        latest = self._reflection.expected.delay + SLACK_SECONDS
        return self._reflection.unveiled.chance_later_than(latest) < UNVEILED_DOUBT

    def _odds(self, seen: Share, least_error: float) -> float:
        """Of skin against a veil."""
        assert self._reflection.steps is not None
        late = self._reflection.steps.delay - self._reflection.expected.delay
        halfway = HALFWAY + HALFWAY_PER_SECOND * min(max(late, 0), SLACK_SECONDS)
        return (seen.share - halfway) * VEIL_LOSS / (seen.error**2 + least_error**2)
