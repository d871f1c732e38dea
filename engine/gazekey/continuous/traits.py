"""What changes slowly: the pupils' size, their difference, and the offset between the eyes' gaze."""

from enum import IntEnum

import numpy as np

from gazekey.common.arrays import Array
from gazekey.continuous.light import SLOPE_SPREAD, expected_pupil
from gazekey.continuous.trace import Trace, mean_of_seen
from gazekey.recordings.recording import Recording

TICK_S = 0.2
TAIL = 4  # degrees of freedom of Student's t
UPSET = 0.02  # the chance that a trait of the right person is off altogether, as after a recalibration
STAGED_LIGHT = 0.5  # the chance that a stranger in clearly changed light has set it to suit their pupils
UNIT_POWER = 1.5  # trackers' own units are a diameter (1) or an area (2), and do not say which


class Trait(IntEnum):
    PUPIL_MM = 0
    PUPIL_UNITS = 1
    PUPIL_DIFFERENCE = 2
    OFFSET_X = 3
    OFFSET_Y = 4
    LIGHT = 5  # the pupil that the light predicts; no evidence in itself


def measure(recording: Recording, trace: Trace, use_pupil: bool) -> tuple[Array, Array]:
    """The end of each tick, and ticks x traits. What the tracker does not give is NaN."""
    size = trace.samples(TICK_S)
    ticks = len(trace.time) // size

    def by_tick(rows: Array) -> Array:
        return mean_of_seen(rows[: ticks * size].reshape(ticks, size, *rows.shape[1:]), axis=1)

    ends = trace.time[size - 1 :: size]
    traits = np.full((ticks, len(Trait)), np.nan)
    if recording.eyes == 2:
        traits[:, [Trait.OFFSET_X, Trait.OFFSET_Y]] = by_tick(trace.eyes[:, 0] - trace.eyes[:, 1])
    if use_pupil and recording.pupil is not None:
        pupils = trace.place(np.log(np.where(recording.pupil > 0, recording.pupil, np.nan)))
        both = mean_of_seen(by_tick(pupils), axis=1)
        traits[:, Trait.PUPIL_MM if recording.pupil_in_mm else Trait.PUPIL_UNITS] = both
        traits[:, Trait.LIGHT] = np.where(np.isnan(both), np.nan, expected_pupil(recording, ends))
        if pupils.shape[1] == 2:
            traits[:, Trait.PUPIL_DIFFERENCE] = by_tick(pupils[:, 0] - pupils[:, 1])
    return ends, traits


def summarise(traits: Array) -> Array:
    """The median of each trait. Pupils take theirs with the light removed, and get its mean back."""
    light = traits[:, Trait.LIGHT]
    usual = mean_of_seen(light, axis=0)
    ordered = np.sort(np.vstack([traits - _light_effect(light - usual), np.full(len(Trait), np.nan)]), axis=0)
    count = np.isfinite(ordered).sum(axis=0)
    medians = ordered[[(count - 1) // 2, count // 2], np.arange(len(Trait))].mean(axis=0)
    medians[Trait.LIGHT] = usual
    return np.asarray(medians)


def differences(enrolled: Array, probed: Array) -> tuple[Array, Array]:
    """Probed minus enrolled, less what a change of light explains; and the size of that correction."""
    raw = probed - enrolled
    effect = _light_effect(raw[..., Trait.LIGHT])
    return (raw - effect)[..., : Trait.LIGHT], effect[..., : Trait.LIGHT]


def evidence(enrolled: Array, probed: Array, spreads: Array) -> Array:
    """The log odds of "same person", profiles x windows. `spreads` has rows within and between people.

    Only differences count, so a tracker with unusual units does not make everybody look alike.
    """
    difference, correction = differences(enrolled[:, None], probed[None])
    within, between = np.hypot(spreads[:, None, None], SLOPE_SPREAD * correction)
    # Pupils that are as enrolled although the light is not are what a stranger with a lamp would show.
    changed = (correction / np.hypot(correction, spreads[0])) ** 2
    staged = STAGED_LIGHT * changed * _density(difference + correction, spreads[0])
    odds = _density(difference, within) / np.maximum(_density(difference, between), staged)
    return np.asarray(np.nansum(np.log((1 - UPSET) * odds + UPSET), axis=-1))


def _light_effect(change: Array) -> Array:
    powers = np.zeros(len(Trait))
    powers[[Trait.PUPIL_MM, Trait.PUPIL_UNITS]] = 1, UNIT_POWER
    return np.asarray(np.nan_to_num(change)[..., None] * powers)


def _density(difference: Array, scale: Array) -> Array:
    return np.asarray((1 + (difference / scale) ** 2 / TAIL) ** (-(TAIL + 1) / 2) / scale)
