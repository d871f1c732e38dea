import csv
import gzip
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from engine.continuous.test_eberz_traces import lit, trace, without
from gazekey.continuous.eberz2019.features import observe
from gazekey.continuous.eberz2019.fixations import find_fixations
from gazekey.continuous.eberz2019.light import fit_light_response, light_levels
from gazekey.continuous.eberz2019.runs import Runs
from gazekey.recordings.recording import Recording

seeds = st.integers(0, 2**16)


@pytest.mark.parametrize("rate", [60, 120, 250, 500, 1000, 2000])
def test_each_fixation_is_found_at_any_rate(rate):
    seen = observe(trace(seconds=5, rate=rate))
    assert len(seen) == 20
    assert seen.movement["duration"].mean() == pytest.approx(0.21, abs=0.02)
    assert seen.movement["pairwise_distance_max"].max() < 0.5


def test_a_noisy_tracker_does_not_shatter_fixations():
    assert len(observe(trace(seconds=5, rate=120, noise=0.2))) == pytest.approx(20, abs=2)


@pytest.mark.parametrize(("gap", "fixations"), [(0.04, 2), (0.2, 3)])
def test_a_short_gap_is_bridged_and_a_blink_is_not(gap, fixations):
    assert len(observe(without(trace(seconds=2, dwell=1), 0.4, 0.4 + gap))) == fixations


@pytest.mark.parametrize(("samples", "fixations"), [(9, 0), (10, 1)])
def test_a_fixation_needs_ten_samples_at_500_hz(samples, fixations):
    gaze = np.full((100, 1, 2), np.nan)
    gaze[: 5 * samples : 5] = 0
    assert len(observe(Recording(np.arange(100) / 500, gaze))) == fixations


def test_a_zero_pupil_discards_the_sample_and_a_missing_one_does_not():
    recording = trace(seconds=1, dwell=1)
    recording.pupil[100, 1], recording.pupil[101] = 0, np.nan
    samples = find_fixations(recording).samples
    assert 100 not in samples
    assert 101 in samples


@pytest.mark.parametrize(("eyes", "pupil", "count"), [(2, 4, 25), (1, 4, 18), (2, None, 17), (1, None, 14)])
def test_features_that_a_recording_cannot_give_are_left_out(eyes, pupil, count):
    assert len(observe(trace(seconds=1, eyes=eyes, pupil=pupil)).features()) == count


def test_an_eye_that_is_mostly_lost_is_left_out():
    seen = observe(without(trace(seconds=5), 1, 5, eye=0))
    assert (len(seen), len(seen.features())) == (20, 18)


@given(seeds, st.sampled_from([60, 250, 1000]))
def test_features_match_their_definitions(seed, rate):
    recording = without(trace(seed, seconds=0.75, rate=rate), 0.35, 0.38)
    recording.pupil[np.arange(len(recording.time)) % 3 > 0] = np.nan
    fixations = find_fixations(recording)
    features = observe(recording).features()
    for index, rows in enumerate(np.split(fixations.samples, fixations.runs.first[1:])):
        time, eyes, pupils = recording.time[rows], recording.gaze[rows], recording.pupil[rows]
        gaze, pupils = eyes.mean(axis=1), pupils[np.isfinite(pupils[:, 0])]
        speed = np.linalg.norm(np.diff(gaze, axis=0), axis=1) / np.diff(time)
        measures = {
            "centre_distance": np.linalg.norm(gaze - gaze.mean(axis=0), axis=1),
            "speed": speed,
            "acceleration": np.diff(speed) / ((time[2:] - time[:-2]) / 2),
            "left_right_distance": np.linalg.norm(eyes[:, 0] - eyes[:, 1], axis=1),
            "pupil_mm": pupils.mean(axis=1),
            "pupil_difference_mm": pupils[:, 0] - pupils[:, 1],
        }
        expected = {
            "duration": np.ptp(time),
            "pairwise_distance_max": pdist(gaze).max(),
            "pairwise_distance_max_x": np.ptp(gaze[:, 0]),
            "pairwise_distance_max_y": np.ptp(gaze[:, 1]),
        }
        for name, values in measures.items():
            expected |= {f"{name}_{how}": getattr(np, how)(values) for how in ("min", "mean", "max", "std")}
            expected |= {f"{name}_p{percent}": np.percentile(values, percent) for percent in (10, 90)}
        for name, values in features.items():
            assert values[index] == pytest.approx(expected[name], rel=6e-4), name


@given(seeds, st.floats(-20, 20), st.floats(0, 1e6))
def test_features_ignore_a_calibration_offset_and_the_clock(seed, offset, clock):
    recording = trace(seed, seconds=1)
    moved = observe(replace(recording, gaze=recording.gaze + offset, time=recording.time + clock)).features()
    for name, values in observe(recording).features().items():
        assert moved[name] == pytest.approx(values, rel=1e-4), name


@given(st.lists(st.lists(st.floats(-1e9, 1e9), min_size=1, max_size=6), min_size=1, max_size=5))
def test_percentiles_of_runs_match_numpy(groups):
    runs = Runs(np.array([len(group) for group in groups]))
    (found,) = runs.percentiles(np.concatenate(groups), 90)
    assert found == pytest.approx([np.percentile(group, 90) for group in groups], abs=1e-6)


@given(seeds, st.floats(-2, 0), st.floats(-0.4, 0))
def test_the_light_response_is_recovered_and_removed(seed, screen_slope, lux_slope):
    slopes = {"screen_slope": screen_slope, "lux_slope": lux_slope}
    response = observe(lit(trace(seed, rate=60), (0, 1), (5, 500), **slopes)).light_response()
    assert response.slopes[:, 0] == pytest.approx([screen_slope, lux_slope], abs=0.1)
    dark, bright = (
        observe(lit(trace(seconds=2), screen, lux, **slopes)).features(response)["pupil_mm_mean"]
        for screen, lux in (((0.1, 0.1), (10, 10)), ((0.9, 0.9), (400, 400)))
    )
    assert dark == pytest.approx(bright, abs=0.15)


def test_a_light_that_only_jitters_gets_no_slope():
    assert observe(lit(trace(), (0.5, 0.501), (200, 201))).light_response() is None
    assert not observe(lit(trace(), (0, 1), (200, 201))).light_response().slopes[1].any()


def test_lights_that_change_in_step_do_not_get_wild_slopes():
    recording = lit(trace(), (0, 0), (5, 500))
    wobble = 1e-4 * np.sin(recording.time)
    recording = replace(recording, screen_brightness=np.log1p(recording.ambient_lux) + wobble)
    assert observe(recording).light_response().slopes == pytest.approx(-0.15, abs=0.02)


def test_a_light_reading_holds_until_the_next():
    recording = lit(trace(), (0.5, 0.5), (5, 500))
    lux = np.where(np.arange(len(recording.time)) % 25 == 10, recording.ambient_lux, np.nan)
    response = observe(replace(recording, ambient_lux=lux, screen_brightness=None)).light_response()
    assert response.slopes[1] == pytest.approx(-0.3, abs=0.03)


def test_real_pupils_follow_the_logarithm_of_light(corpus):
    """Fitted on every other reading and tested on the rest. Prints its figures under `pytest -s`."""
    removed = []
    for file in (corpus / "pupil-light-lazar2024").glob("SP???.csv.gz"):
        with gzip.open(file, "rt") as text:
            columns = ("diameter_3d", "confidence", "CIE 1931 Y")
            rows = np.array([[float(row[name] or "nan") for name in columns] for row in csv.DictReader(text)])
        rows = rows[(rows[:, 0] > 1) & (rows[:, 0] < 9) & (rows[:, 1] > 0.6) & (rows[:, 2] >= 0)]
        pupil, lux = rows[:, :1], rows[:, 2]
        recording = Recording(np.arange(len(lux)), np.zeros((len(lux), 1, 2)), ambient_lux=lux)
        shares = []
        for light in (light_levels(recording), np.column_stack([np.zeros(len(lux)), lux])):
            corrected = fit_light_response(pupil[::2], light[::2]).correct(pupil[1::2], light[1::2])
            shares.append(1 - corrected.var() / pupil[1::2].var())
        removed.append(shares)
    print(len(removed), np.percentile(removed, [25, 50, 75], axis=0))
    logarithmic, linear = np.median(removed, axis=0)
    assert logarithmic > max(0.4, 2 * linear)
