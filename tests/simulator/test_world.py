import itertools
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazekey.common.errors import BadInputError
from gazekey.continuous.default import load_method
from gazekey_sim.lighting import Lighting, Schedule
from gazekey_sim.people.tasks import TASKS
from gazekey_sim.tracker import Tracker
from gazekey_sim.traits import Traits
from gazekey_sim.world import Stint, World, record, working_day

OWNER, STRANGER = Traits.of(1, 0), Traits.of(2, 0)
SLOW = Tracker(rate_hz=60)


def halves(recording, values):
    later = recording.time >= recording.time[-1] / 2
    return np.nanmedian(values[~later], axis=0), np.nanmedian(values[later], axis=0)


@pytest.mark.parametrize(("task", "name"), [*zip(TASKS, Tracker.PRESETS, strict=True)])
def test_a_recording_has_what_its_tracker_gives(task, name):
    tracker = Tracker.PRESETS[name]
    recording = record(4, task=task, seconds=25, tracker=tracker)
    assert recording.gaze.shape == (25 * tracker.rate_hz, tracker.eyes, 2)
    assert recording.rate_hz == pytest.approx(tracker.rate_hz)
    assert 0.6 < np.isfinite(recording.gaze).mean() < 1
    assert 2 < np.nanstd(recording.gaze[..., 0]) < 12
    assert (recording.pupil is None) == (tracker.pupil == "none")
    assert (recording.target is not None) == (task == "dots")
    assert (recording.ambient_lux is not None) == tracker.records_light


def test_the_seed_alone_decides_a_recording():
    first, again, other = (record(3, seconds=3, seed=seed).gaze for seed in (0, 0, 1))
    assert np.array_equal(first, again, equal_nan=True)
    assert not np.array_equal(first, other, equal_nan=True)


stints = st.builds(
    Stint, st.sampled_from([OWNER, STRANGER, None]), st.sampled_from([*TASKS]), st.floats(1e-4, 12)
)


@given(st.lists(stints, min_size=1, max_size=4), st.floats(30, 300))
def test_any_run_of_stints_gives_one_even_clock(stints, rate_hz):
    recording = World(stints, tracker=Tracker(rate_hz)).record()
    assert np.allclose(np.diff(recording.time), 1 / rate_hz)
    assert len(recording.time) == pytest.approx(sum(each.seconds for each in stints) * rate_hz, abs=1.01)
    assert not (recording.pupil <= 0).any()


def test_an_empty_seat_shows_no_eyes():
    recording = World([Stint(OWNER, seconds=4), Stint(None, seconds=4), Stint(OWNER, seconds=4)]).record()
    seen = np.isfinite(recording.gaze).reshape(3, -1).mean(axis=1)
    assert seen[1] == 0
    assert seen[[0, 2]].min() > 0.7


@pytest.mark.parametrize(("source", "sensed"), [("room_lux", True), ("lamp_lux", True), ("beam_lux", False)])
def test_all_light_narrows_the_pupil_but_the_sensor_misses_a_beam(source, sensed):
    lighting = Lighting(**{source: Schedule(((0, 10), (20, 3000)))})
    recording = record(1, seconds=40, lighting=lighting, tracker=SLOW)
    before, after = halves(recording, recording.pupil.mean(axis=1))
    assert after < 0.85 * before
    before, after = halves(recording, recording.ambient_lux)
    assert (after > 1.1 * before) == sensed


def test_the_pupil_follows_the_slides():
    recording = record(1, 0, "slideshow", 200, lighting=Lighting(room_lux=2), tracker=SLOW)
    seen = np.isfinite(recording.pupil[:, 0])
    assert np.corrcoef(recording.pupil[seen, 0], recording.screen_brightness[seen])[0, 1] < -0.4


def test_schedules_step_ramp_and_repeat():
    points, time = ((2, 10), (4, 30)), np.array([-0.1, 3, 4, 5.5, 9])
    assert Schedule(points).at(time).tolist() == [10, 10, 30, 30, 30]
    assert Schedule(points, ramp=True, repeat_seconds=6).at(time).tolist() == [10, 20, 30, 30, 20]


def test_daylight_peaks_at_midday_and_is_gone_at_night():
    lighting = Lighting(room_lux=0, daylight_lux=1000, start_hour=0)
    by_hour = lighting.at_sensor(np.arange(0, 86_400, 10.0)).reshape(24, -1)
    assert by_hour[[2, 22]].max() == 0
    assert by_hour[7].mean() < by_hour[13].mean() < 1000
    assert by_hour[13].std() > 50  # clouds


@pytest.mark.parametrize(("calibration", "expected"), [("user", (0, -5)), ("generic", (3, -2))])
def test_a_user_calibration_fits_only_the_owner(calibration, expected):
    stints = [
        Stint(replace(traits, eye_offset_x_deg=x), seconds=5) for traits, x in ((OWNER, 3), (STRANGER, -2))
    ]
    tracker = Tracker(calibration=calibration, accuracy_deg=0, gain_error=0)
    recording = World(stints, tracker=tracker).record()
    assert halves(recording, recording.gaze[:, 0, 0] - recording.gaze[:, 1, 0]) == pytest.approx(
        expected, abs=0.2
    )


def test_glasses_cost_a_tracker_samples():
    bare, worn = (
        World([Stint(replace(OWNER, glasses=glasses))], tracker=Tracker.PRESETS["tobii120"]).record()
        for glasses in (False, True)
    )
    assert np.isnan(worn.gaze).mean() > 1.5 * np.isnan(bare.gaze).mean()


def test_the_engine_sees_a_takeover():
    method = load_method()
    profile = method.enrol(record(1, day=1))
    recording = World([Stint(OWNER, seconds=20), Stint(STRANGER, seconds=20)]).record()
    owner, stranger = method.score([profile], recording, np.array([20.0, 40.0]), 20)[0]
    assert stranger < method.threshold < owner


def test_a_working_day_has_breaks_every_task_and_growing_fatigue():
    day = working_day(OWNER, np.random.default_rng(0))
    seated = [stint for stint in day if stint.traits]
    assert sum(stint.seconds for stint in day) == 8 * 3600
    assert 2 <= len(day) - len(seated) <= 14
    assert {stint.task for stint in seated} == set(TASKS) - {"dots"}
    reactions = [stint.traits.reaction_seconds for stint in seated]
    assert np.mean(reactions[-10:]) > np.mean(reactions[:10])


def test_streaming_keeps_memory_flat():
    blocks = World([Stint(OWNER, "browsing", 3600)], tracker=SLOW).stream()
    tracemalloc.start()
    held = []
    for count in (10, 60):
        sum(1 for _ in itertools.islice(blocks, count))
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[1] - held[0] < 100_000


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: Stint(OWNER, "raeding"), "nearest is 'reading'"),
        (lambda: Stint(OWNER, seconds=float("nan")), "cannot last nan"),
        (lambda: World([]).record(), "too short"),
    ],
)
def test_bad_stints_are_refused(make, complaint):
    with pytest.raises(BadInputError, match=complaint):
        make()
