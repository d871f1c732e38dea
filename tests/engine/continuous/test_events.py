import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from engine.continuous.made_up import blind, onsets, reading, staring
from gazekey.cli import main
from gazekey.continuous.events import Event, classify, find_saccades
from gazekey.continuous.trace import even_trace
from gazekey.recordings.recording import Recording


def saccade_starts(recording):
    moving = classify(recording) == Event.SACCADE
    return recording.time[1:][moving[1:] & ~moving[:-1]]


@pytest.mark.parametrize("rate", [60, 120, 250, 1000, 2000])
def test_finds_each_saccade_once_at_any_rate(rate):
    found = saccade_starts(reading(seconds=5, rate=rate))
    assert found == pytest.approx(onsets(5, 0), abs=0.004 + 1 / rate)


def test_dropped_samples_cost_no_saccade():
    recording = reading(seconds=5, rate=1000)
    recording.gaze[np.random.default_rng(0).random(5000) < 0.1] = np.nan
    assert len(find_saccades(even_trace(recording)).peak) == len(onsets(5, 0))


def test_an_uneven_clock_costs_no_saccade():
    whole = reading(seconds=5)
    kept = np.arange(len(whole.time)) % 5 != 4  # steps of 4, 4, 4 and 8 ms, as from a Pupil Labs Neon
    assert saccade_starts(Recording(whole.time[kept], whole.gaze[kept])) == pytest.approx(
        onsets(5, 0), abs=0.01
    )


def test_noise_is_no_saccade():
    still = staring(10, rate=120)
    assert len(saccade_starts(replace(still, gaze=still.gaze * 40))) <= 1


def test_losing_one_eye_is_no_saccade():
    still = staring(2)
    both = replace(still, gaze=np.concatenate([still.gaze, still.gaze + 5], axis=1))
    assert set(classify(blind(both, 0.5, 1, eye=1))) == {Event.FIXATION}


def test_a_gap_is_missing_and_its_edges_are_a_blink():
    labels = classify(blind(staring(2), 1, 1.2))
    assert list(labels[[200, 248, 275, 302, 400]]) == [1, Event.BLINK, Event.MISSING, Event.BLINK, 1]


def test_a_jump_across_skipped_samples_is_no_saccade_and_a_long_pause_takes_no_memory():
    still = staring(2)
    later = still.time >= 1
    paused = Recording(still.time + 1e9 * later, still.gaze + 8 * later[:, None, None])
    assert Event.SACCADE not in classify(paused)
    assert len(even_trace(paused).time) < 1000


@given(
    arrays(float, st.tuples(st.integers(0, 60), st.integers(1, 2), st.just(2))),
    st.sampled_from([1e-9, 0.001, 0.016, 5.0]),
)
def test_any_numbers_get_one_label_each(gaze, step):
    labels = classify(Recording(np.arange(len(gaze)) * step, gaze))
    usable = (np.abs(gaze) < 90).all(axis=2).any(axis=1)
    assert list(labels != Event.MISSING) == list(usable)


def test_agrees_with_human_coders(corpus):
    result = CliRunner().invoke(main, ["evaluate", "events", str(corpus / "events-lund2013"), "--json"])
    kappas = json.loads(result.stdout)["kappas"]["saccade"]
    assert min(kappas["detector and MN"], kappas["detector and RA"]) >= 0.75
