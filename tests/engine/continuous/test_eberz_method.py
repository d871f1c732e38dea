from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import OneClassSVM

from engine.continuous.test_eberz_traces import lit, trace, without, write_manifest
from gazekey.common.errors import BadInputError
from gazekey.continuous.eberz2019 import Eberz2019
from gazekey.continuous.eberz2019.classifier import BLOCK, Boundary
from gazekey.continuous.eberz2019.mapping import Population
from gazekey.continuous.eberz2019.windows import median_by_count
from gazekey.recordings.recording import Recording
from gazekey_eval.measures.eberz_selections import read_spliced, with_task_mapping
from gazekey_eval.readers.manifest import read_manifest, select
from gazekey_eval.readers.read import read_recording

seeds = st.integers(0, 2**16)
METHOD = Eberz2019()


def score(profile, recording, method=METHOD):
    return method.score([profile], recording, np.array([20.0]), 20)[0, 0]


def prepared(folder, recordings, probe="2:dots"):
    entries = read_manifest(write_manifest(folder, recordings))
    return with_task_mapping(METHOD, select(entries, "1:reading"), select(entries, probe))


def two_tasks():
    tasks = {("1", "reading"): 0.25, ("2", "reading"): 0.25, ("2", "dots"): 0.5}
    return {
        (person, *task): trace(10 * seed + turn, rate=60, dwell=dwell, pupil=3 + seed + dwell)
        for seed, person in enumerate("abc")
        for turn, (task, dwell) in enumerate(tasks.items())
    }


@pytest.mark.parametrize("rate", [60, 500, 2000])
@pytest.mark.parametrize("difference", [{"pupil": 4.5}, {"noise": 0.03}])
def test_the_owner_is_accepted_and_a_stranger_is_not(rate, difference):
    profile = METHOD.enrol(trace(1, rate=rate))
    stranger = trace(3, rate=rate, **difference)
    assert score(profile, trace(2, rate=rate)) > METHOD.threshold > score(profile, stranger)


def test_the_boundary_is_the_papers_svm_on_normalised_features():
    rng = np.random.default_rng(0)
    training, probes = (rng.normal(5, [1, 10, 1000], (rows, 3)) for rows in (80, BLOCK + 9))
    mean, std = training.mean(axis=0), training.std(axis=0)
    svm = OneClassSVM(nu=0.5, gamma=1 / 3).fit((training - mean) / std)
    norm = np.sqrt(svm.dual_coef_[0] @ rbf_kernel(svm.support_vectors_, gamma=1 / 3) @ svm.dual_coef_[0])
    expected = svm.decision_function((probes - mean) / std) / norm
    assert Boundary(training).distance(probes) == pytest.approx(expected)


@given(st.lists(st.floats(-1, 1) | st.just(np.nan), max_size=12), st.integers(1, 5))
def test_a_window_is_the_median_of_its_known_scores(scores, count):
    windows = [np.array(scores[first : first + count]) for first in range(len(scores) - count + 1)]
    expected = [np.nanmedian(window) if np.isfinite(window).any() else np.nan for window in windows]
    assert median_by_count(np.array([scores]), count)[0] == pytest.approx(expected, nan_ok=True)


def test_a_window_holds_only_its_own_seconds():
    profile = METHOD.enrol(trace(1))
    takeover = without(trace(2), 15, 20)
    takeover.pupil[takeover.time > 10] += 1
    before, after, empty = METHOD.score([profile], takeover, np.array([10.0, 15.0, 20.0]), 5)[0]
    assert before > METHOD.threshold > after
    assert np.isnan(empty)


def test_training_is_sequential():
    changing = trace(1)
    changing.pupil[changing.time > 8] += 1
    method = Eberz2019(enroll_seconds=8)
    profile = method.enrol(replace(changing, time=changing.time + 100))
    assert score(profile, trace(2)) > method.threshold > score(profile, trace(2, pupil=5))


def test_the_pupil_can_be_left_out():
    method = Eberz2019(use_pupil=False)
    profile = method.enrol(trace(1))
    assert score(profile, trace(2, pupil=7), method) == score(profile, trace(2, pupil=None), method)


def test_a_probe_is_judged_on_the_features_it_shares_with_the_enrolment():
    profile, probe = METHOD.enrol(trace(1)), trace(2)
    movement_alone = score(profile, replace(probe, pupil=None))
    assert movement_alone > score(profile, trace(3, pupil=None, noise=0.03))
    assert score(profile, replace(probe, pupil=500 * probe.pupil, pupil_in_mm=False)) == movement_alone
    probe.pupil[probe.time > 1] = np.nan
    assert score(profile, probe) == movement_alone


def test_the_claimed_users_light_response_corrects_the_probe():
    enrolment = lit(trace(1), (0, 1), (5, 50))
    bright = {"screen": (0.9, 1), "lux": (800, 900)}
    profile = METHOD.enrol(enrolment)
    assert score(profile, lit(trace(2), **bright)) > METHOD.threshold
    assert score(profile, lit(trace(2), **bright, lux_slope=-0.1)) < METHOD.threshold
    uncorrected = METHOD.enrol(replace(enrolment, screen_brightness=None, ambient_lux=None))
    assert score(uncorrected, lit(trace(2), **bright)) < METHOD.threshold
    assert np.isfinite(score(profile, lit(trace(2, eyes=1), **bright)))


@pytest.mark.parametrize("samples", [0, 1, 2, 200])
def test_too_little_to_enrol_is_refused_with_the_reason(samples):
    whole = trace()
    with pytest.raises(BadInputError, match="at least 5 fixations"):
        Eberz2019(enroll_seconds=10).enrol(Recording(whole.time[:samples], whole.gaze[:samples]))


@given(seeds, st.integers(0, 400), st.floats(0, 1), st.floats(0, 1), st.sampled_from([1, 2]))
def test_any_pattern_of_gaps_is_scored_or_refused(seed, samples, gaze_loss, pupil_loss, eyes):
    rng = np.random.default_rng(seed)
    whole = lit(trace(seed, seconds=4, rate=100, eyes=eyes), (0, 1), (5, 500))
    whole.gaze[rng.random(whole.pupil.shape) < gaze_loss] = np.nan
    whole.pupil[rng.random(whole.pupil.shape) < pupil_loss] = np.nan
    cut = Recording(whole.time[:samples], whole.gaze[:samples], whole.pupil[:samples], True)
    profiles = [METHOD.enrol(trace(seconds=2))]
    if len(METHOD.training(whole)) >= 5:
        profiles.append(METHOD.enrol(whole))
    with np.errstate(invalid="raise", divide="raise"):
        scores = METHOD.score(profiles, cut, np.array([4.0]), 5)
    assert scores.shape == (len(profiles), 1)
    assert np.isfinite(scores).all() == (len(METHOD.training(cut)) > 0)


@given(seeds, st.floats(0.2, 5), st.floats(-10, 10))
def test_the_mapping_undoes_a_linear_change_despite_one_odd_person(seed, slope, intercept):
    rng = np.random.default_rng(seed)
    values = [rng.normal(person, 1, 50) for person in range(8)]
    people = {str(n): ({"f": slope * own + intercept}, {"f": own}) for n, own in enumerate(values)}
    people["odd"] = ({"f": values[4] + 100}, {"f": values[4]})
    assert Population(people).mapping_without("0")["f"] == pytest.approx((slope, intercept), abs=0.02)


def test_the_mapping_lets_the_owner_in_on_another_task(tmp_path):
    recordings = two_tasks()
    method = prepared(tmp_path, recordings)
    enrolment, probe = recordings["b", "1", "reading"], recordings["b", "2", "dots"]
    profile = method.enrol(enrolment, "b")
    assert score(profile, probe) > method.threshold > score(METHOD.enrol(enrolment), probe)
    assert score(profile, recordings["c", "2", "dots"]) < method.threshold


def test_a_persons_mapping_never_saw_their_probe(tmp_path):
    recordings = two_tasks()
    before = prepared(tmp_path, recordings)
    after = prepared(tmp_path, recordings | {("a", "2", "dots"): trace(9, rate=60, noise=0.05, pupil=8)})
    enrolment = recordings["a", "1", "reading"]
    assert before.enrol(enrolment, "a").mapping == after.enrol(enrolment, "a").mapping
    assert before.enrol(enrolment, "b").mapping != after.enrol(enrolment, "b").mapping
    with pytest.raises(BadInputError, match="needs their name"):
        before.enrol(enrolment)


@pytest.mark.parametrize("probe", ["2:reading", "2"])
def test_nothing_is_fitted_on_others_unless_one_task_meets_another(tmp_path, probe):
    assert prepared(tmp_path, two_tasks(), probe).population is None


def test_recordings_that_cannot_be_joined_are_named(tmp_path):
    recordings = {("a", "1", "dots"): trace(1), ("a", "2", "dots"): trace(2, eyes=1)}
    first, second = (entry.file for entry in read_manifest(write_manifest(tmp_path, recordings)))
    with pytest.raises(BadInputError, match=f"{first.name}, .*{second.name}: Recordings that differ"):
        read_spliced([first, second], read_recording)
