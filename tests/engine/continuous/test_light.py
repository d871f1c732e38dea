import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from engine.continuous.made_up import reading, staring
from gazekey.cli import main
from gazekey.continuous.default import load_method
from gazekey.continuous.light import SLOPE, SLOPE_SPREAD, expected_pupil
from gazekey.continuous.traits import Trait, evidence

TIMES = np.arange(0, 20, 0.05)


def response(before, after, column="ambient_lux"):
    """The share of its way that the pupil has gone, with the light switched at 5 s."""
    still = staring(20)
    sizes = expected_pupil(replace(still, **{column: np.where(still.time < 5, before, after)}), TIMES)
    return lambda time: np.interp(time, TIMES, (sizes - sizes[0]) / (sizes[-1] - sizes[0]))


def test_the_pupil_answers_late_and_closes_faster_than_it_opens():
    closing, opening = response(10, 1000), response(1000, 10)
    assert closing(5.15) == opening(5.15) == 0
    assert opening(6) < 0.4 < 0.8 < closing(6)


def test_rare_readings_hold_and_percent_is_understood():
    still = staring(20)
    rare = np.full(len(still.time), np.nan)
    rare[[0, 1250]] = 20, 90
    steady = np.where(still.time < 5, 0.2, 0.9)
    first, second = (expected_pupil(replace(still, screen_brightness=each), TIMES) for each in (rare, steady))
    assert first == pytest.approx(second)
    assert first[-1] < first[0]


def test_no_light_predicts_nothing():
    assert np.isnan(expected_pupil(staring(20), TIMES)).all()


def test_a_brighter_room_does_not_count_against_the_owner():
    def lit(recording, lux, pupil_share):
        return replace(recording, pupil=recording.pupil * pupil_share, ambient_lux=np.full(5000, lux))

    method = load_method()
    profile = method.enrol(lit(reading(pupil=True), 20, 1))
    probe = reading(seed=1, pupil=True)
    unchanged, explained, unexplained = (
        method.score([profile], lit(probe, *light), np.array([20]), 20)[0, 0]
        for light in [(20, 1), (2000, 0.73), (20, 0.73)]
    )
    assert explained == pytest.approx(unchanged, abs=0.25)
    assert unexplained < explained - 0.5


def test_the_slope_is_that_of_real_pupils(corpus):
    result = CliRunner().invoke(main, ["evaluate", "pupil", str(corpus / "pupil-light-lazar2024"), "--json"])
    measured = json.loads(result.stdout)
    assert measured["slope"] == pytest.approx(SLOPE, abs=0.005)
    assert measured["slope_sd"] / -measured["slope"] == pytest.approx(SLOPE_SPREAD, abs=0.02)


def test_pupils_that_match_only_in_changed_light_count_against_the_sitter():
    def odds(pupil, light):
        enrolled, probed = np.full((2, 1, len(Trait)), np.nan)
        enrolled[0, [Trait.PUPIL_MM, Trait.LIGHT]] = 0, 0
        probed[0, [Trait.PUPIL_MM, Trait.LIGHT]] = pupil, light
        return evidence(enrolled, probed, load_method().population.trait_spreads)[0, 0]

    stranger, with_lamp, owner_with_lamp = odds(0.2, 0), odds(0, -0.2), odds(-0.2, -0.2)
    assert with_lamp < stranger + 0.3 < 0 < owner_with_lamp
