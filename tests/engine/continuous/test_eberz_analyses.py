import json

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from engine.continuous.test_eberz_traces import lit, trace, write_manifest
from gazekey.common.errors import BadInputError
from gazekey.continuous.eberz2019.features import observe
from gazekey_eval.commands.evaluate_eberz import eberz2019
from gazekey_eval.measures.eberz_analyses import Experiment, analyse
from gazekey_eval.measures.eberz_statistics import error_spread, gini, relative_mutual_information
from gazekey_eval.measures.eer import Trials
from gazekey_eval.readers.manifest import read_manifest


def lit_pair(seed, seconds, screen, lux):
    """One simulated person's enrolment in rising light, and a probe in the given light."""
    rng = np.random.default_rng(seed)
    person = {"pupil": rng.uniform(3, 6), "rate": 120, "seconds": seconds}
    slopes = {"screen_slope": rng.uniform(-1.5, -0.5), "lux_slope": rng.uniform(-0.4, -0.2)}
    enrolment = lit(trace(2 * seed, **person), (0, 1), (5, 100), **slopes)
    return enrolment, lit(trace(2 * seed + 1, **person), screen, lux, **slopes)


@pytest.fixture(scope="module")
def manifest(tmp_path_factory):
    recordings = {("brief", "1", "reading"): trace(seconds=0.5)}
    for seed in range(4):
        pair = lit_pair(seed, 10, (0.5, 1), (300, 600))
        recordings[f"p{seed}", "1", "reading"], recordings[f"p{seed}", "2", "dots"] = pair
    recordings["outsider", "2", "dots"] = trace(99, seconds=10, rate=120, pupil=9)
    return write_manifest(tmp_path_factory.mktemp("eberz"), recordings)


def run(manifest, *options):
    arguments = [str(manifest), "--enroll", "1", "--probe", "2", *options]
    return CliRunner().invoke(eberz2019, arguments, catch_exceptions=False).stdout


@given(st.lists(st.integers(0, 100), min_size=1, max_size=20).filter(any))
def test_gini_is_half_the_relative_mean_difference(counts):
    rates = np.array(counts) / 100
    assert gini(rates) == pytest.approx(np.abs(rates[:, None] - rates).mean() / (2 * rates.mean()))


def test_no_errors_are_evenly_shared():
    assert gini(np.zeros(3)) == 0


def test_relative_mutual_information_is_the_share_of_identity_that_a_feature_gives():
    rng = np.random.default_rng(0)
    people = {
        str(n): {"all": n + rng.random(300) / 2, "half": n % 2 + rng.random(300) / 2, "none": rng.random(300)}
        for n in range(4)
    }
    people["0"]["all"][0] = np.nan
    people["0"]["only_one_person"] = rng.random(300)
    assert relative_mutual_information(people) == pytest.approx({"all": 1, "half": 0.5, "none": 0}, abs=0.03)


def test_the_spread_of_errors_finds_an_impostor_who_is_never_noticed():
    enrolled, probed, window = (axis.ravel() for axis in np.mgrid[:3, :3, :2])
    score = np.where(enrolled == probed, 1.0 + window, np.nan)
    score[(enrolled == 0) & (probed == 2)] = 5
    spread = error_spread(Trials(enrolled, probed, score))
    assert (spread.pairs, spread.pairs_always_accepted, spread.worst_pair_false_accept_rate) == (6, 1, 1)
    assert (spread.gini_false_accepts, spread.gini_false_rejects) == pytest.approx((5 / 6, 2 / 3))


def test_the_command_reports_every_analysis(manifest):
    facts = json.loads(run(manifest, "--fixations", "10", "--json"))
    overall = facts["overall"]
    assert (overall["users"], overall["genuine_windows"], overall["impostor_windows"]) == (4, 4 * 7, 16 * 7)
    assert facts["too_short_to_enrol"] == ["brief"]
    assert list(facts["eer_of_each_user"]) == ["p0", "p1", "p2", "p3"]
    assert len(facts["relative_mutual_information"]) == 25
    assert facts["by_window_fixations"]["10"] == overall
    assert facts["by_window_fixations"]["100"] is None
    assert [result is None for result in facts["by_training_seconds"].values()] == [True] + 5 * [False]
    assert list(facts["by_training_selection"]) == ["sequential", "random"]
    assert list(facts["without"]) == ["light_correction", "task_mapping"]


def test_people_get_tables(manifest):
    text = run(manifest, "--fixations", "10", "--no-pupil")
    for expected in ("to enrol: brief", "no task mapping", "too few fixations", "Gini", "speed_mean"):
        assert expected in text
    assert "pupil" not in text


def test_a_window_longer_than_the_probes_is_refused(manifest):
    with pytest.raises(BadInputError, match="have 100 fixations in '2'"):
        run(manifest)


def test_testing_on_the_training_data_is_refused(manifest):
    with pytest.raises(BadInputError, match="both"):
        run(manifest, "--probe", "1:reading")


def test_all_of_a_persons_files_are_used(tmp_path):
    keys = [(person, visit, task) for person in "ab" for visit in "12" for task in "xy"]
    entries = read_manifest(write_manifest(tmp_path, {key: trace(seconds=5, rate=60) for key in keys}))
    found = analyse(entries, "1", "2", use_pupil=True, window=30)
    assert max(found.by_training_seconds) == pytest.approx(10, abs=0.6)
    assert found.overall.users == 2


def test_random_training_flatters_a_drifting_user(tmp_path):
    recordings = {}
    for n in range(4):
        recordings[str(n), "1", ""] = recordings[str(n), "2", ""] = trace(n, rate=60, pupil=3 + n)
        recordings[str(n), "1", ""].pupil[600:] += 1
    entries = read_manifest(write_manifest(tmp_path, recordings))
    found = analyse(entries, "1", "2", use_pupil=True, window=20).by_training_selection
    assert found["random"].per_user_eer.value < found["sequential"].per_user_eer.value - 0.05


def test_light_correction_helps_simulated_people():
    """Prints its figures under `pytest -s`."""
    pairs = {str(seed): lit_pair(seed, 60, (0.5, 1), (300, 600)) for seed in range(30)}
    experiment = Experiment(
        {person: observe(enrolment) for person, (enrolment, _) in pairs.items()},
        {person: observe(probe) for person, (_, probe) in pairs.items()},
    )
    corrected, raw = experiment.result(100), experiment.ablations()["light_correction"].result(100)
    print(corrected, raw, sep="\n")
    assert corrected.one_threshold_eer.high < raw.one_threshold_eer.low / 2


def real(gaze_manifest, name, enroll, probe):
    return analyse(read_manifest(gaze_manifest(name)), enroll, probe, use_pupil=True, window=100)


@pytest.mark.slow
def test_real_binocular_recordings_reach_the_papers_error_rates(gaze_manifest):
    found = real(gaze_manifest, "tobii120", "1", "2")
    assert len(found.relative_mutual_information) == 25
    assert found.overall.per_user_eer.value < 0.0188
    assert found.overall.one_threshold_eer.value < 0.06


@pytest.mark.slow
def test_real_readers_are_told_apart(gaze_manifest):
    found = real(gaze_manifest, "gazebase", "r2s1", "r2s2")
    assert found.overall.one_threshold_eer.value < 0.21
    assert found.overall.per_user_eer.value < 0.15


@pytest.mark.slow
def test_the_task_mapping_helps_real_people(gaze_manifest):
    found = real(gaze_manifest, "bioeye", "r1s1:reading", "r1s2:dots")
    assert found.overall.per_user_eer.value < found.without["task_mapping"].per_user_eer.value - 0.05
