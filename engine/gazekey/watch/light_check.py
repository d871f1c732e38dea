"""One short pulse of two colours at a secret moment, and whether it falls on the face.

The pulse c is drawn evenly from a list, and the face's colour y scores f(y | c) over the mean of f(y | c') in
that list. For a recording the score has mean 1, whatever the recording shows, as with the dot. So the frames
are taken for a fixed time, and nothing about them is chosen by the pulse.
"""

import itertools
from collections.abc import Callable

import numpy as np

from gazekey.common.arrays import Array
from gazekey.common.stimulus import NO_VEIL, Veil

GREEN, VIOLET = (60, 215, 60), (235, 120, 255)  # about as bright as each other; neither is a saturated red
WAITS = np.arange(0.2, 2.1, 0.2)  # seconds
LENGTHS = np.arange(0.25, 0.7, 0.1)  # of each colour
# The first colour, 1 for green, and the times at which it comes, gives way to the other, and that one goes.
PULSES = np.array(
    [(first, *np.cumsum(spans)) for first, *spans in itertools.product((1, -1), WAITS, LENGTHS, LENGTHS)]
)
LAGS = np.arange(0.04, 0.4, 0.05)  # of the display and the camera together
RAMP_SECONDS = 0.07
SECONDS = float(PULSES.max() + LAGS.max())
FEWEST_FRAMES = 15
# These come from real clips, which were tinted by arithmetic.
MEMORY = 0.6  # of the colour's noise, from one frame to the next
CAUTION = 0.7  # the share of the frames that count as independent
SHAKY_DEG = 2.0  # a frame counts half after the head turned this far
LEAST_CONTRAST_SHARE = 0.4  # of the skin's change; skin gives 1, and glass before a film 0


class LightCheck:
    """Give it each frame until it is done, and show the veils that it returns."""

    def __init__(self, opacity: float, draw: Callable[[int], int]) -> None:
        """`draw` gives a secret number below its argument."""
        self._drawn = draw(len(PULSES))
        first, *self._changes = PULSES[self._drawn].tolist()
        colours = (GREEN, VIOLET) if first > 0 else (VIOLET, GREEN)
        self._veils = [Veil(*colours[0], opacity), Veil(*colours[1], opacity), NO_VEIL]
        self._times: list[float] = []
        self._colours: list[Array | None] = []
        self._turns: list[Array] = []

    @property
    def is_done(self) -> bool:
        return bool(self._times) and self._times[-1] - self._times[0] >= SECONDS

    def see(self, time: float, colour: Array | None, turn: Array) -> list[Veil]:
        """`colour` is as `vision.colour` gives it."""
        self._times.append(time)
        self._colours.append(colour)
        self._turns.append(turn)
        due = [self._veils.pop(0) for change in self._changes if change <= time - self._times[0]]
        del self._changes[: len(due)]
        return due

    def evidence(self) -> float:
        """It rests on the features' contrast, which light that glass mirrors leaves alone."""
        if len(self._times) < FEWEST_FRAMES or any(colour is None for colour in self._colours):
            return 0.0
        shapes = self._whitened(self._shapes())
        skin, contrast = self._whitened(np.array(self._colours).T)
        likeness = shapes @ contrast / (np.linalg.norm(shapes, axis=-1) * np.linalg.norm(contrast) + 1e-12)
        fit = -CAUTION * len(contrast) / 2 * np.log1p(-(likeness.clip(0, 0.999) ** 2))
        chances = np.exp(fit - fit.max()).mean(axis=1)
        best = shapes[self._drawn, fit[self._drawn].argmax()]
        is_skin = best @ contrast >= LEAST_CONTRAST_SHARE * abs(best @ skin)
        return float(chances[self._drawn] / chances.mean()) if is_skin else 0.0

    def _shapes(self) -> Array:
        """Pulses x lags x frames: the greenness that each would give."""
        times = np.array(self._times) - self._times[0]
        steps = ((times - times[:, None, None] - LAGS[:, None]) / RAMP_SECONDS + 0.5).clip(0, 1)
        begins, swaps, ends = steps[np.searchsorted(times, PULSES[:, 1:].T)]  # each is sent at a frame
        return np.asarray(PULSES[:, :1, None] * (begins - 2 * swaps + ends))

    def _whitened(self, series: Array) -> Array:
        """Along the last axis: without the noise's memory, a drift, or what a turning head adds."""
        turned = np.linalg.norm(np.diff(self._turns, axis=0), axis=1)
        weights = 1 / np.hypot(1, turned / SHAKY_DEG)
        drifts = np.linalg.qr(np.vander(np.arange(len(weights)), 2) * weights[:, None])[0]
        fresh = (series[..., 1:] - MEMORY * series[..., :-1]) * weights
        return np.asarray(fresh - fresh @ drifts @ drifts.T)
