import csv
import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from engine.continuous.made_up import OWNER, STRANGER, blind, reading
from gazekey.cli import main
from gazekey.continuous.population import SHIPPED
from gazekey.recordings.write import write_recording
from gazekey_eval.fitting.corpus import FOLDS, POPULATIONS
from gazekey_eval.measures import folds
from gazekey_eval.measures.continuous import LOWEST_SCORE
from gazekey_eval.readers.manifest import read_manifest, select


@pytest.fixture(scope="module")
def manifest(tmp_path_factory):
    """Cy cannot be enrolled. Bo's probe has a gap, and its clock starts late."""
    folder = tmp_path_factory.mktemp("set")
    gappy = blind(reading(STRANGER, 1, seconds=12), 0, 6.5)
    recordings = {
        ("ann", "1"): reading(OWNER),
        ("bo", "1"): reading(STRANGER),
        ("cy", "1"): blind(reading(), 0.3),
        ("ann", "2"): reading(OWNER, 1, seconds=12),
        ("bo", "2"): replace(gappy, time=gappy.time + 500),
        ("cy", "2"): reading(OWNER, 2, seconds=12),
    }
    for (person, visit), recording in recordings.items():
        write_recording(folder / f"{person}{visit}.csv", recording)
    rows = [f"{person},{visit},reading,{person}{visit}.csv" for person, visit in recordings]
    (folder / "manifest.csv").write_text("\n".join(["person,visit,task,file", *rows]))
    return folder / "manifest.csv"


@pytest.fixture
def run(manifest, tmp_path):
    def invoke(*more):
        usual = [
            "--enroll",
            "1",
            "--probe",
            "2:reading",
            "--window",
            "5",
            "--scores",
            tmp_path / "scores.csv",
        ]
        return CliRunner().invoke(main, ["evaluate", "continuous", *map(str, [manifest, *usual, *more])])

    return invoke


@pytest.mark.parametrize("method", ["default", "eberz2019"])
def test_everybody_meets_every_window_and_failures_count(run, tmp_path, method):
    facts = json.loads(run("--method", method, "--json").stdout)
    with (tmp_path / "scores.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len({(row["bio_ref_subject_id"], row["probe_key"]) for row in rows}) == len(rows) == 3 * 3 * 8
    assert (facts["windows"], facts["unscored_windows"], list(facts["not_enrolled"])) == (24, 2, ["cy"])
    lowest = [row for row in rows if float(row["score"]) == LOWEST_SCORE]
    assert len(lowest) == 24 + 2 * 2
    assert all(row["accepted"] == str(int(float(row["score"]) >= facts["threshold"])) for row in rows)
    assert round(24 * facts["false_reject_rate"]) >= 8 + 2
    assert facts["eer_interval"][0] <= facts["eer"] <= facts["eer_interval"][1]


def test_says_who_was_not_enrolled_and_why(run):
    assert "cy. Enrolling takes at least 4 saccades" in run().stdout


def test_enrols_on_the_first_seconds_only(run):
    assert list(json.loads(run("--enroll-seconds", "0.5", "--json").stdout)["not_enrolled"]) == [
        "ann",
        "bo",
        "cy",
    ]


def test_warns_when_the_enrolment_is_probed(run):
    assert "3 files are both enrolment and probe" in run("--probe", "1").stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--probe", "9"], "has no '9'"),
        (["--window", "0"], "not a positive number"),
        (["--window", "nan"], "not a positive number"),
        (["--window", "60"], "as long as the window"),
        (["--enroll-seconds", "-1"], "not a positive number"),
        (["--model", __file__], "not a population model"),
        (["--model", __file__, "--method", "eberz2019"], "has no population model"),
        (["--scores", "no/such/scores.csv"], "no folder no/such"),
    ],
)
def test_bad_input_names_its_cause(run, tmp_path, options, cause):
    result = run(*options)
    assert (result.exit_code, cause in result.stderr) == (2, True), result.output
    assert not (tmp_path / "scores.csv").exists()


def test_never_overwrites_an_input(run, manifest):
    assert "would overwrite" in run("--scores", manifest.with_name("ann1.csv")).stderr


def test_an_enrolment_is_known_under_another_path(manifest, tmp_path):
    (tmp_path / "link.csv").symlink_to(manifest.with_name("ann1.csv"))
    rows = f"person,visit,task,file\nann,1,,{manifest.with_name('ann1.csv')}\nann,2,,link.csv"
    (tmp_path / "manifest.csv").write_text(rows)
    command = ["evaluate", "eberz2019", str(tmp_path / "manifest.csv"), "--enroll", "1", "--probe", "2"]
    assert "both trained and tested on" in CliRunner().invoke(main, command).stderr


def test_each_fold_is_scored_by_its_own_model(manifest, tmp_path, monkeypatch):
    first, second = (select(read_manifest(manifest), visit)[0].file for visit in "12")
    rows = [f"{person},{visit},,{file}" for person in range(10) for visit, file in ((1, first), (2, second))]
    for source in POPULATIONS:
        (tmp_path / source).mkdir()
        (tmp_path / source / "manifest.csv").write_text("\n".join(["person,visit,task,file", *rows]))
    for fold in range(FOLDS):
        (tmp_path / f"fold{fold}.npz").symlink_to(SHIPPED)
    monkeypatch.setattr(folds, "COMPARISONS", [folds.Case(enroll="1", probe="2", window=5)])
    command = ["evaluate", "folds", str(tmp_path), str(tmp_path), "--only", "comparisons", "--json"]
    (row,) = json.loads(CliRunner().invoke(main, command).stdout)["comparisons"]
    assert (row["case"]["window"], row["people"]) == (5, 10)
    assert row["impostor_comparisons"] == row["genuine_comparisons"]  # two people to a fold
    (tmp_path / "fold4.npz").unlink()
    assert "fold4.npz" in CliRunner().invoke(main, command).stderr


@pytest.mark.parametrize(
    ("command", "cause"),
    [("pupil", "is no table of that set"), ("events", "is no labelled trial")],
)
def test_a_wrong_file_of_a_public_set_is_named(tmp_path, command, cause):
    for name in ("SP001.csv.gz", "a_labelled_MN.mat", "a_labelled_RA.mat"):
        (tmp_path / name).write_text("a,b\n1,2\n")
    result = CliRunner().invoke(main, ["evaluate", command, str(tmp_path)])
    assert (result.exit_code, cause in result.stderr) == (2, True), result.output
