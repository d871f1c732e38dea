"""The light must come back as soon as at enrolment. A machine that paints it onto a picture is late."""

import numpy as np

from gazekey.auth.evidence import Answer
from gazekey.auth.liveness.check import Sources
from gazekey.auth.liveness.reflection import has_bad_run
from gazekey.auth.liveness.steps import SHIFTS, Steps
from gazekey.common.arrays import Array
from gazekey.common.sample import Need, Sample

SLACK_SECONDS = 0.022  # beyond the enrolled delay; simulated tablets get in at more
DOUBT = 0.03  # the chance of being late that still passes
SURE = 0.999  # the chance that ends the attempt
UNTIMED_STEP_ODDS = 3.0  # at most: a terminal stalls unseen, so it takes one more late step to fail
LATE_STEP_SECONDS = 0.006  # beyond the slack, for one step by itself


class PromptCheck:
    name = "prompt"
    advice = (
        "The screen's light came back late. Is the machine busy? "
        "For another display or camera, run: gazekey enroll --add"
    )

    def __init__(self, sources: Sources) -> None:
        self._reflection = sources.reflection

    @property
    def _latest(self) -> float:
        return self._reflection.expected.delay + SLACK_SECONDS

    def needs(self, time: float) -> Need:
        return Need.COLOUR

    def see(self, sample: Sample) -> None:
        """`Reflection` has it."""

    def answer(self) -> Answer | None:
        if (steps := self._reflection.steps) is None:
            return None
        late = steps.chance_later_than(self._latest)
        if late > SURE or has_bad_run(self._odds_of_lateness(steps)):
            return Answer.FAILED
        return Answer.PASSED if late < DOUBT else None

    def margin(self) -> float | None:
        """Milliseconds."""
        steps = self._reflection.steps
        return 1000 * (self._latest - steps.delay) if steps else None

    def _odds_of_lateness(self, steps: Steps) -> Array:
        """Of each step by itself. An absent one counts as late."""
        onsets = steps.delay + SHIFTS
        is_late = onsets > self._latest + LATE_STEP_SECONDS
        is_prompt = (onsets < self._latest) & (SHIFTS > -SLACK_SECONDS)
        late, prompt = (steps.fits.max(axis=1, where=each, initial=-1e9) for each in (is_late, is_prompt))
        return np.asarray(late - prompt).clip(
            None, np.inf if self._reflection.is_timed else UNTIMED_STEP_ODDS
        )
