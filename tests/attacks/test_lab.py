"""One short session in the sandbox, and what becomes of its folder."""

import json
import os
import shutil
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from gazekey.cli import main
from gazekey.common.face_model import FIRST_FACE_MODEL
from gazekey.common.outcome import Outcome, Status
from gazekey_attacks.lab import judging, session
from gazekey_sim.sandbox import sandbox, seating
from support.attempts import altered, facts_of, hurry_the_sandbox

PLAN = ("--genuine", 1, "--attack", "impostor", "--attempts", 1)


def gazekey(*words, typed=None, environment=None):
    return CliRunner().invoke(main, list(map(str, words)), typed, environment, catch_exceptions=False)


@pytest.fixture(scope="module")
def done(tmp_path_factory, enrolled_look):
    """It is cancelled after the enrolment, and then carried on."""
    folder, film = tmp_path_factory.mktemp("lab"), session.film

    def cancelling(user, look):
        return Outcome(Status.CANCELLED, "Cancelled.") if look else film(user, look)

    with pytest.MonkeyPatch.context() as patch:
        hurry_the_sandbox(patch)
        with sandbox.Sandbox(look=enrolled_look) as box:
            patch.setattr(session, "film", cancelling)
            first = gazekey("lab", "run", folder, *PLAN, typed="y\n", environment=box.environment)
            enrolments = sorted(folder.glob("*/enrolment/*"))
            patch.setattr(session, "film", film)
            second = gazekey("lab", "run", folder, "--json", typed="y\n", environment=box.environment)
    return SimpleNamespace(folder=folder, first=first, second=second, enrolments=enrolments)


@pytest.fixture
def copy(done, tmp_path):
    return shutil.copytree(done.folder, tmp_path / "lab", ignore=shutil.ignore_patterns("report"))


def change(files, **changes):
    for file in list(files):
        altered(file, file.with_suffix(".new"), **changes).replace(file)


def report(folder):
    result = gazekey("lab", "report", folder, "--json")
    return result.exit_code, json.loads(result.stdout)


def test_a_session_is_carried_on_and_ends_in_a_campaigns_report(done):
    assert (done.first.exit_code, done.second.exit_code) == (1, 0), done.first.output + done.second.output
    assert "carries on" in done.first.stderr
    assert "same subject" in done.second.stderr
    assert sorted(done.folder.glob("*/enrolment/*")) == done.enrolments
    facts = json.loads(done.second.stdout)
    owner, stranger = facts["cases"]
    was_accepted = facts_of(done.folder / "subject-1/genuine/001.zip")["status"] == "match"
    assert (owner["accepted"]["count"], owner["accepted"]["of"]) == (was_accepted, 1)
    assert (stranger["role"], stranger["endings"]) == ("zero-effort", {"not-recognised": 1})
    assert facts["simulated"] is True
    assert "sensors are simulated" in (done.folder / "report/report.html").read_text()
    assert gazekey("campaign", "compare", done.folder / "report", done.folder / "report").exit_code == 0
    assert {file.stat().st_mode & 0o777 for file in done.folder.glob("*/*/*.zip")} == {0o600}


def test_a_real_cameras_figures_say_so_and_the_summary_names_nobody(copy):
    change(copy.glob("*/*/*.zip"), simulated=False)
    (copy / "subject-1/genuine").rename(copy / "subject-1/photo-of-anna")
    status, facts = report(copy)
    assert (status, facts["gates"][0]["found"]) == (1, "2")  # of 3: the genuine attempt is gone
    assert "simulat" not in (copy / "report/report.html").read_text().partition("<h2>Method")[0].lower()
    assert {each["false_accepts"]["why"] for each in facts["limits"]} == {""}
    assert "(real)" in gazekey("campaign", "compare", copy / "report", copy / "report").stdout
    text = (copy / "report/summary.json").read_text()
    assert [each["species"] for each in json.loads(text)["attempts"]] == ["impostor", "other-1"]
    assert not any(word in text for word in ("anna", "alice", str(copy), "embedding", "weights"))
    assert len(text) < 4000


def test_several_workers_judge_as_one_does(done, copy, monkeypatch):
    monkeypatch.setattr(judging, "ATTEMPTS_FOR_A_WORKER", 1)
    monkeypatch.setattr(judging, "cpu_count", lambda: 2)
    assert report(copy)[0] == 0
    shared, alone = (json.loads((each / "report/summary.json").read_text()) for each in (copy, done.folder))
    assert shared["attempts"] == alone["attempts"]


@pytest.mark.slow
def test_under_another_face_model_the_subject_is_enrolled_again(done, copy):
    for file in list(copy.glob("*/*/*.zip")):
        looks = [
            look | {"face_model": FIRST_FACE_MODEL, "embeddings": [[0.0]]} for look in facts_of(file)["looks"]
        ]
        change([file], face_model=FIRST_FACE_MODEL, looks=looks)
    status, facts = report(copy)
    assert (status, facts["study"][0]["rows"]) == (0, [["1", "Enrolled again from the video."]])
    assert (copy / "report/trials.csv").read_text() == (done.folder / "report/trials.csv").read_text()


def test_an_attempt_without_a_verdict_is_in_no_rate_and_fails_the_report(copy):
    file = copy / "subject-1/impostor/001.zip"
    change([file], reads=facts_of(file)["reads"][:3], status="match")
    status, facts = report(copy)
    assert (status, facts["cases"][1]["accepted"]) == (1, None)
    assert facts["study"][1]["rows"][0][:3] == ["subject-1/impostor/001.zip", "accepted", "no verdict"]


def test_real_and_simulated_attempts_are_not_pooled(copy):
    change(copy.glob("*/genuine/*.zip"), simulated=False)
    result = gazekey("lab", "report", copy)
    assert result.exit_code == 2
    assert "is real, at security level standard; the folder is simulated" in result.stderr


def test_a_copied_attempt_is_not_counted_twice(copy):
    shutil.rmtree(copy / "subject-1/genuine")
    shutil.copy(copy / "subject-1/impostor/001.zip", copy / "subject-1/impostor/002.zip")
    assert "002.zip is a copy of" in gazekey("lab", "report", copy).stderr


@pytest.mark.parametrize("typed", ["", "\n", "n\n"])
def test_nothing_is_saved_without_a_yes(tmp_path, typed):
    result = gazekey("lab", "run", tmp_path / "lab", typed=typed)
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert "agree?" in result.stderr


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (("--attack", "../up"), "no name for a species"),
        (("--attack", "enrolment"), "no name for a species"),
        (("--attack", "mask"), "The sandbox has no actor 'mask'"),
        (("--attempts", 3), "are --genuine"),
    ],
)
def test_a_bad_plan_is_refused_before_anybody_is_asked(tmp_path, words, reason):
    result = gazekey("lab", "run", tmp_path / "lab", *words, environment={seating.VARIABLE: os.devnull})
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert reason in result.stderr


def test_a_folder_that_is_not_a_labs_is_refused(tmp_path):
    (tmp_path / "notes.txt").touch()
    assert "holds no lab session" in gazekey("lab", "run", tmp_path, "--agree").stderr
    assert "holds no enrolment" in gazekey("lab", "report", tmp_path).stderr
    (tmp_path / "subject-1").mkdir()
    (tmp_path / "subject-1/session.json").write_text(
        '{"format": 1, "consents": [], "planned": {"photo": -1}}'
    )
    assert "session.json is damaged" in gazekey("lab", "report", tmp_path).stderr
