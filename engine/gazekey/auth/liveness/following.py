"""Whether the steps come at the tints' secret moments, and not at moments that could have been guessed.

As with the dots, each step scores how much better the wait that was drawn explains it than all the waits that
might have been. For a step that does not depend on its wait, that has a mean of 1.
"""

import numpy as np

from gazekey.auth.liveness.steps import SHIFTS, Steps
from gazekey.auth.tints import CHANCES, WAITS, Tints
from gazekey.common.arrays import Array

GLITCH_CHANCE = 0.1  # that one change shows no step
REPORTED_JITTER_SECONDS = 0.004
UNREPORTED_JITTER_SECONDS = 0.008  # each change waits for the display's next refresh


def following(steps: Steps, tints: Tints) -> float:
    """Log odds. The steps must follow the reports, and the reports the tints.

    Without the second, a display could report each tint just when some other flicker changes.
    """
    if not len(steps.judged):
        return 0.0
    waits = np.array([tints.changes[number].wait for number in steps.judged])
    jitter = REPORTED_JITTER_SECONDS if tints.are_timed else UNREPORTED_JITTER_SECONDS
    smear = np.exp(-(((SHIFTS[:, None] - SHIFTS) / jitter) ** 2) / 2)
    of_steps = np.exp(steps.fits - steps.fits.max(axis=1, keepdims=True)) @ (smear / smear.sum(axis=0))
    lags = tints.lags()[steps.judged]
    lags -= np.median(lags)
    of_reports = np.exp(-abs(lags[:, None] - SHIFTS) / (abs(lags).mean() + REPORTED_JITTER_SECONDS))
    odds = np.minimum(_odds(of_steps, waits), _odds(of_reports, waits))
    return float(np.log(GLITCH_CHANCE + (1 - GLITCH_CHANCE) * odds).sum())


def _odds(likelihoods: Array, waits: Array) -> list[float]:
    """`likelihoods` are steps x `SHIFTS`."""
    return [
        each[len(SHIFTS) // 2] / (np.interp(WAITS - wait, SHIFTS, each) @ CHANCES + 1e-12)
        for each, wait in zip(likelihoods, waits, strict=True)
    ]
