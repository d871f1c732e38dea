"""The light must come back as from skin. Glass in front of a picture is prompt, but only adds a veil."""

import numpy as np

from gazekey.auth.evidence import Answer
from gazekey.auth.liveness.check import Sources
from gazekey.auth.liveness.reflection import Echoes
from gazekey.common.sample import Need, Sample

START_SECONDS = 0.028  # of each step: before a machine could add to a veil
# Contrasts are as `Echo` has them. All three limits come from simulated faces and tablets.
USUAL_CONTRASTS = (0.75, 0.92)  # an enrolled one is taken to lie between these
VEIL_LOSS = 0.42  # less than the enrolled one by this much is a veil
MOST_CONTRAST_ERROR = 0.25
PASSING_ERRORS = 2  # standard errors on the right side that pass; each new tint is another try
SURE_ERRORS = 3  # standard errors on the wrong side that end the attempt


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
        if (echoes := self._reflection.echoes) is None:
            return None
        spare, error = self._spare(echoes)
        if error < min(spare / PASSING_ERRORS, MOST_CONTRAST_ERROR):
            return Answer.PASSED
        return Answer.FAILED if spare < -SURE_ERRORS * error else None

    def margin(self) -> float | None:
        if (echoes := self._reflection.echoes) is None:
            return None
        spare, error = self._spare(echoes)
        return min(spare / PASSING_ERRORS, MOST_CONTRAST_ERROR) - error

    def _spare(self, echoes: Echoes) -> tuple[float, float]:
        """The contrast beyond a veil's, and its standard error."""
        until = min(echoes.delay, self._reflection.expected.delay) + max(START_SECONDS, echoes.ramp / 2)
        contrast, error = echoes.contrast(until)
        return float(
            contrast - np.clip(self._reflection.expected.contrast, *USUAL_CONTRASTS) + VEIL_LOSS
        ), error
