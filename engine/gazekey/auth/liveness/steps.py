"""Fits the steps that the tints make in the skin's colour: when they start, and how each one agrees."""

import math
from dataclasses import dataclass

import numpy as np

from gazekey.auth.liveness.step_shapes import levels, risen, shapes_for
from gazekey.auth.tints import Tints
from gazekey.common.arrays import Array

ONSET_STEP = 0.004  # seconds, as are the next five
ONSETS = np.arange(-0.04, 0.34, ONSET_STEP)  # after the display's report, or else after sending
SHIFTS = np.arange(-50, 51) * ONSET_STEP  # of one step against the others
NEAR = 0.2  # the frames of one step, to either side of its start; shifted so far, it is absent
LONGEST_GAP = 0.45  # between two frames that are compared
DRIFT = 0.7  # between the knots of the colour's slow drift, as the head moves
METERING = 0.07  # white balance answers so late
# These come from simulated laptops, and from a real clip that was tinted by arithmetic.
SHAPE_ERROR = 0.1  # of the move between two frames; so the frames at a step's foot weigh most
LEAST_NOISE = 3e-4
DEGREES_OF_FREEDOM = 4
FEWEST_FRAMES = 10


@dataclass(frozen=True)
class Steps:
    chances: Array  # of each of `ONSETS`
    shape: Array  # the likeliest
    starts: Array  # of all steps, if they had no delay
    sizes: Array
    judged: Array  # the numbers of the changes that count
    fits: Array  # judged x `SHIFTS`: the log likelihood of each step, had it come that much later

    @property
    def delay(self) -> float:
        return float(ONSETS @ self.chances)

    def chance_later_than(self, seconds: float) -> float:
        return 1 - float(np.interp(seconds, ONSETS + ONSET_STEP / 2, self.chances.cumsum()))


def fit_steps(tints: Tints, mix: tuple[float, float] = (1, 0)) -> Steps | None:
    """Each frame is the screen's light, plus what the camera does by itself. None with too few frames.

    `mix` weighs the skin's colour and the features' contrast.
    """
    times, skin = np.array(tints.times), np.reshape(tints.colours, (-1, 2)) @ mix
    rows = 1 + np.flatnonzero((times[1:] > tints.judged_from) & (np.diff(times) < LONGEST_GAP))
    if len(rows) < FEWEST_FRAMES or len(tints.changes) < 2:
        return None
    starts, sizes = np.maximum.accumulate(tints.sent() + tints.lags()), tints.sizes()
    shapes = shapes_for(float(np.quantile(np.diff(times), 0.3)))
    lights = levels(shapes, times[rows] - ONSETS[:, None], starts, sizes)
    own, moves = _cameras_own(times, skin, rows), np.diff(skin)[rows - 1]
    spare = math.sqrt(len(rows) / max(len(rows) - own.shape[1] - 3, 1))  # the fit takes up some of the noise

    trust, errors = np.ones(len(rows)), np.full(len(rows), np.std(moves) + LEAST_NOISE)
    for _ in range(3):  # blinks and slips of the tracker lose their weight
        heights, misses = _least_squares(skin[rows], lights, own, trust)
        likelihoods = _log_density(misses, errors.astype(np.float32)).sum(axis=-1, dtype=float)
        best = np.unravel_index(likelihoods.argmax(), likelihoods.shape)
        noise = 1.48 * spare * float(np.median(abs(misses[best]))) + LEAST_NOISE
        errors = np.hypot(noise, SHAPE_ERROR * moves)
        trust = 1 / np.sqrt(errors**2 + misses[best] ** 2 / DEGREES_OF_FREEDOM)
    chances = np.exp(likelihoods - likelihoods.max()).sum(axis=0)
    chances /= chances.sum()

    shape, onset, delay = shapes[best[0]], ONSETS[best[1]], ONSETS @ chances
    judged = np.flatnonzero((tints.sent() > tints.judged_from) & (starts + delay < times[-1]))
    judged = judged[judged > 0]  # the first tint comes at no secret moment
    fits = np.zeros((len(judged), len(SHIFTS)))
    for row, number in zip(fits, judged, strict=True):
        since = times[rows] - starts[number]
        near = abs(since - delay) < NEAR
        moved = risen(shape, since[near] - delay - SHIFTS[:, None]) - risen(shape, since[near] - onset)
        missed, weights = misses[best][near] - heights[best] * sizes[number] * moved, errors[near] ** -2.0
        missed -= (missed @ weights / (weights.sum() + 1e-9))[:, None]  # the move counts, not its level
        row += _log_density(missed, errors[near]).sum(-1)
    return Steps(chances, shape, starts, sizes, judged, fits)


def _cameras_own(times: Array, skin: Array, rows: Array) -> Array:
    """Rows x causes. Denoising keeps some of the last frame, and white balance works against what it saw."""
    seen = np.cumsum((skin - skin.mean()) * np.gradient(times))
    now = times[rows]
    knots, spacing = np.linspace(now.min(), now.max() + 1e-3, int(np.ptp(now) / DRIFT) + 2, retstep=True)
    drifts = np.maximum(1 - abs(now[:, None] - knots) / spacing, 0)
    return np.column_stack([skin[rows - 1], np.interp(now - METERING, times, seen), drifts])


def _least_squares(skin: Array, lights: Array, own: Array, trust: Array) -> tuple[Array, Array]:
    """For each of `lights`: its height, and by how much it misses each frame."""
    basis = np.linalg.qr(own * trust[:, None])[0].astype(np.float32)
    trust = trust.astype(np.float32)
    rest, lights = (each * trust for each in ((skin - skin.mean()).astype(np.float32), lights))
    rest, lights = (each - each @ basis @ basis.T for each in (rest, lights))
    heights = (lights @ rest / (np.einsum("...n,...n", lights, lights) + 1e-6)).clip(0)
    return heights, (rest - heights[..., None] * lights) / trust


def _log_density(misses: Array, errors: Array) -> Array:
    """Student's, but for a constant."""
    return np.asarray(-(DEGREES_OF_FREEDOM + 1) / 2 * np.log1p((misses / errors) ** 2 / DEGREES_OF_FREEDOM))
