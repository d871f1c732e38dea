"""The shipped model was fitted on these people, so the quick tests guard the code and claim no accuracy."""

import json
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from gazekey.cli import main
from gazekey.continuous.default import load_method
from gazekey.recordings.cuts import first_seconds, splice, thin
from gazekey.recordings.write import write_recording
from gazekey_eval.fitting.corpus import FOLDS, POPULATIONS, deal_folds, person_of
from gazekey_eval.measures.continuous_splices import Splices
from gazekey_eval.measures.folds import ACROSS_TASKS, SPLICES, Case, Folds
from gazekey_eval.readers.manifest import Entry, read_manifest, select
from gazekey_eval.readers.read import read_recording


def evaluate(manifest, enroll, probe, folder):
    options = ["--enroll", enroll, "--probe", probe, "--scores", str(folder / "scores.csv"), "--json"]
    start = time.process_time()
    result = CliRunner().invoke(main, ["evaluate", "continuous", str(manifest), *options])
    return json.loads(result.stdout), time.process_time() - start


def recordings(manifest, visit, people):
    return {e.person: read_recording(e.file) for e in select(read_manifest(manifest), visit)[:people]}


def test_a_person_is_in_one_fold_across_sets(tmp_path):
    def people(numbers):
        return [Entry(f"{number:03}", "1", "reading", tmp_path) for number in numbers]

    sets = {"gazebase": people(range(0, 40, 2)), "bioeye": people(range(30)), "tobii120": people(range(10))}
    folds = deal_folds(sets)
    assert len(folds) == 35 + 10
    for source, entries in sets.items():
        sizes = np.bincount([folds[person_of(source, entry)] for entry in entries])
        assert len(sizes) == FOLDS
        assert np.ptp(sizes) <= 1


@pytest.mark.slow
def test_all_of_gazebase_is_told_apart(gaze_manifest, tmp_path):
    facts, _ = evaluate(gaze_manifest("gazebase"), "r2s1", "r2s2", tmp_path)
    assert facts["eer"] < 0.02
    assert max(facts["false_reject_rate"], facts["false_accept_rate"]) < 0.03


def test_a_noisy_tracker_with_two_eyes_and_gaps(gaze_manifest, tmp_path):
    facts, _ = evaluate(gaze_manifest("tobii120"), "1", "2", tmp_path)
    assert facts["eer"] < 0.035


@pytest.mark.slow
def test_sharing_a_trackers_noise_does_not_make_strangers_alike(gaze_manifest):
    method, random = load_method(), np.random.default_rng(0)

    def noisy(visit):
        for recording in recordings(gaze_manifest("gazebase"), visit, 16).values():
            slower = thin(first_seconds(recording, 30), 500)
            yield replace(slower, gaze=slower.gaze + random.normal(0, 0.04, slower.gaze.shape))

    profiles = [method.enrol(each) for each in noisy("r2s1")]
    scores = np.hstack([method.score(profiles, each, each.time[-1:], 20) for each in noisy("r2s2")])
    passed, own = scores >= method.threshold, np.eye(len(scores), dtype=bool)
    assert passed[own].mean() > 0.9
    assert passed[~own].mean() < 0.1


@pytest.mark.slow
def test_takeovers_are_doubted_and_owners_are_not(gaze_manifest):
    enrolments, later = (recordings(gaze_manifest("gazebase"), visit, 14) for visit in ("r2s1", "r2s2"))
    splices = Splices()
    splices.add(load_method(), enrolments, {person: [recording] for person, recording in later.items()})
    facts, _ = splices.summary()
    assert facts["median_seconds"] <= 5
    assert facts["needless_challenges"] <= 1


@pytest.mark.slow
def test_an_hour_is_read_and_scored(gaze_manifest, tmp_path):
    minutes = list(recordings(gaze_manifest("gazebase"), "r2s1", 60).values())
    write_recording(tmp_path / "minute.csv", minutes[0])
    write_recording(tmp_path / "hour.csv", splice(minutes))
    (tmp_path / "manifest.csv").write_text("person,visit,task,file\na,1,x,minute.csv\na,2,x,hour.csv\n")
    facts, seconds = evaluate(tmp_path / "manifest.csv", "1", "2", tmp_path)
    assert facts["windows"] > 3580
    print(f"{seconds:.1f} s of CPU")


@pytest.mark.slow
def test_refitted_models_meet_the_targets_on_people_they_never_saw(gaze_manifest, tmp_path):
    pytest.importorskip("torch", reason="needs the train extra")
    (data,) = {gaze_manifest(source).parent.parent for source in POPULATIONS}
    subprocess.run([sys.executable, "-m", "gazekey", "fit", data, tmp_path, "--folds"], check=True)
    folds = Folds(data, tmp_path)

    def eer(*where, **how):
        return folds.compare(Case(*where, **how)).summary()[0]["eer"]

    assert eer() <= 0.02
    assert eer(use_pupil=False) <= 0.025
    assert eer(probe="r3s1") <= 0.035
    for where in (ACROSS_TASKS, ("tobii120", "1", "2")):
        assert eer(*where) <= eer(*where, method="eberz2019") / 2
    splices = folds.splice(SPLICES[0])
    assert np.median(splices.delays) <= 5
    assert sum(splices.needless) / sum(splices.hours) <= 1
