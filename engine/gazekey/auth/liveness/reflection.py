"""How the screen's light comes back from a face: how soon, and whether as from skin.

Each change of tint should make a step in the face's colour. The step begins after a delay that belongs to
the display and the camera, and lasts as long as the exposure, which depends on the room.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gazekey.auth.echo import Echo, expected_echo
from gazekey.auth.tints import SHORTEST_SECONDS, Tints
from gazekey.common.arrays import Array

# The steps that are tried, in seconds.
MIDDLES = np.arange(0.02, 0.36, 0.005)  # after the change was sent
ONSETS = np.arange(-0.08, 0.06, 0.002)  # from that middle
RAMPS = np.arange(0.008, 0.086, 0.006)
JITTER_SECONDS = 0.0095  # each change waits for the display's next refresh
_SMEAR = abs(ONSETS[:, None] - ONSETS) < JITTER_SECONDS
# These come from simulated faces, and from a real clip that was tinted by arithmetic.
GLITCH_CHANCE = 0.1  # that one change shows no step
SHAPE_ERROR = 0.06  # of the step's height
MIN_CHANGES = 4
MIN_EVIDENCE = 6.0  # log odds against steps at any other time
MIN_SIGNAL_TO_NOISE = 2.0


class _Step(NamedTuple):
    since: Array  # the change was sent
    colours: Array  # signed so that the step goes up


@dataclass(frozen=True)
class Echoes:
    """All the steps so far."""

    steps: list[_Step]
    noise: float  # of the skin's colour in one frame
    onsets: Array
    chances: Array  # onsets x ramps

    @classmethod
    def of(cls, tints: Tints) -> "Echoes | None":
        """None unless the face clearly follows the tints."""
        if min(len(tints.changes) - 1, len(tints.times)) < MIN_CHANGES:
            return None
        times, colours, sent = (
            np.array(tints.times),
            np.array(tints.colours),
            (tints.sent() + tints.lags())[1:],
        )
        signs = (-1) ** np.arange(len(sent))
        middle = _middle(times, colours[:, 0], sent, signs)
        near = abs(times - sent[:, None] - middle) < SHORTEST_SECONDS / 2
        steps = [
            _Step(times[rows] - time, sign * colours[rows])
            for rows, time, sign in zip(near, sent, signs, strict=True)
            if rows.sum() > 1 and time + middle + SHORTEST_SECONDS / 4 < times[-1]
        ]
        if len(steps) < MIN_CHANGES:
            return None
        noise = 1.8 * float(np.quantile(abs(np.diff(colours[:, 0])), 0.3)) + 1e-4  # the rest may hold steps
        height = float(np.median([step.colours[-1, 0] - step.colours[0, 0] for step in steps]))
        if not height > MIN_SIGNAL_TO_NOISE * noise:
            return None
        spread = math.hypot(noise, SHAPE_ERROR * height)
        evidence = np.sum([_evidence(step, middle + ONSETS, height, spread) for step in steps], axis=0)
        odds = np.exp(evidence - evidence.max())
        if not np.log(odds.mean()) + evidence.max() >= MIN_EVIDENCE:
            return None
        return cls(steps, noise, middle + ONSETS, odds / odds.sum())

    @property
    def delay(self) -> float:
        return float(self.onsets @ self.chances.sum(axis=1))

    def echo(self, tints: Tints) -> Echo:
        lag = tints.usual_lag
        return Echo(self.delay + (lag or 0.0), self.contrast(math.inf)[0], tints.kind, lag)

    @property
    def ramp(self) -> float:
        return float(self.chances.sum(axis=0) @ RAMPS)

    def contrast(self, until: float) -> tuple[float, float]:
        """As `Echo` has it, and its standard error, in the frames until that long after each change."""
        skin, features = np.concatenate([np.diff(step.colours, axis=0) for step in self.steps]).T
        scatter = 1.5 * np.median(abs(features - skin * (skin @ features) / (skin @ skin)))
        used = (np.concatenate([step.since[1:] for step in self.steps]) <= until) & (skin > self.noise)
        power = float(skin[used] @ skin[used]) + 1e-12
        return float(skin[used] @ features[used]) / power, float(scatter + 1e-4) / math.sqrt(power)


class Reflection:
    """The fit that the light checks share. It is made again only after a new change of tint."""

    def __init__(self, tints: Tints, enrolled: Sequence[Echo]) -> None:
        self.echoes: Echoes | None = None
        self._tints, self._enrolled, self._changes = tints, enrolled, 0
        self.expected = expected_echo(enrolled, tints.kind, tints.usual_lag)

    def update(self, *, final: bool) -> None:
        if final or self._changes != len(self._tints.changes):
            self.echoes, self._changes = Echoes.of(self._tints), len(self._tints.changes)
            self.expected = expected_echo(self._enrolled, self._tints.kind, self._tints.usual_lag)


def _middle(times: Array, greenness: Array, sent: Array, signs: Array) -> float:
    moments = MIDDLES[:, None] + sent
    rises = sum(
        np.interp(moments + gap, times, greenness) - np.interp(moments - gap, times, greenness)
        for gap in (0.02, 0.05)
    )
    return float(MIDDLES[np.dot(rises, signs).argmax()])


def _evidence(step: _Step, onsets: Array, height: float, spread: float) -> Array:
    """Onsets x ramps: the log odds of each, against a step at any other time or none."""
    risen = ((step.since - onsets[:, None, None]) / RAMPS[:, None]).clip(0, 1)
    misfit, flat = (np.var(step.colours[:, 0] - height * shape, axis=-1) for shape in (risen, 0))
    fit, none = (
        np.exp((min(misfit.min(), flat) - each) * len(step.since) / (2 * spread**2))
        for each in (misfit, flat)
    )
    odds = _SMEAR @ fit / _SMEAR.sum(axis=1, keepdims=True) / ((fit.mean() + none) / 2)
    return np.asarray(np.log(GLITCH_CHANCE + (1 - GLITCH_CHANCE) * odds))
