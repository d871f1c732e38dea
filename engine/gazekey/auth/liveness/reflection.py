"""How the screen's light comes back from a face. The three light checks share it."""

from collections.abc import Sequence

import numpy as np

from gazekey.auth.echo import Echo, expected_echo
from gazekey.auth.liveness.contrast import Contrast
from gazekey.auth.liveness.following import following
from gazekey.auth.liveness.steps import Steps, fit_steps
from gazekey.auth.tints import Tints
from gazekey.common.arrays import Array

MIN_EVIDENCE = 6.0  # log odds against a face that does not follow the tints
# For a run of steps that were not as they should be, as when a tablet is swapped in for a while.
MOST_ODDS_PER_STEP = 4.0  # log odds; one step alone may be a glitch
RUN_ODDS = 7.0  # so it takes two clear ones, or more
WITHOUT_VEIL = (-0.4, 1.0)  # the features' contrast, less the most of it that a veil usually moves


def measure_echo(tints: Tints) -> Echo | None:
    """None unless the face clearly follows the tints."""
    if (steps := fit_steps(tints)) is None or not following(steps, tints) >= MIN_EVIDENCE:
        return None
    lag, contrast = tints.usual_lag, Contrast.of(steps, tints, steps.delay).overall()
    return Echo(steps.delay + (lag or 0.0), contrast.share, tints.kind, lag)


def has_bad_run(odds: Array) -> bool:
    """`odds` are each step's log odds against being the owner's."""
    totals = np.append(0, odds.clip(-MOST_ODDS_PER_STEP, MOST_ODDS_PER_STEP).cumsum())
    return bool((totals - np.minimum.accumulate(totals)).max() >= RUN_ODDS)


class Reflection:
    """It is made again only after a new change of tint, and always from all the steps so far."""

    def __init__(self, tints: Tints, enrolled: Sequence[Echo]) -> None:
        self.evidence = 0.0
        self.steps: Steps | None = None  # None unless the face clearly follows the tints
        self.unveiled: Steps | None = None  # of the light that no veil explains
        self.contrast: Contrast | None = None
        self.expected = expected_echo(enrolled, tints.kind, tints.usual_lag)
        self._tints, self._enrolled, self._changes = tints, enrolled, 0

    @property
    def is_timed(self) -> bool:
        return self._tints.are_timed

    def update(self, *, final: bool) -> None:
        tints = self._tints
        if self._changes == len(tints.changes) and not final:
            return
        self._changes = len(tints.changes)
        self.expected = expected_echo(self._enrolled, tints.kind, tints.usual_lag)
        steps = fit_steps(tints)
        self.evidence = following(steps, tints) if steps else 0.0
        self.steps = self.unveiled = self.contrast = None
        if steps and self.evidence >= MIN_EVIDENCE:
            self.steps, self.unveiled = steps, fit_steps(tints, WITHOUT_VEIL)
            self.contrast = Contrast.of(steps, tints, min(steps.delay, self.expected.delay))
