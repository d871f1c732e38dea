import csv
import re
import shutil
from xml.etree import ElementTree

import pytest

from gazekey.auth import identity
from gazekey.auth.challenge.freshness import FreshnessTest
from gazekey.auth.evidence import Answer
from gazekey.auth.liveness.smile import SmileCheck
from gazekey_attacks.kinds import BUILT_IN
from gazekey_attacks.planning.campaign_file import read_campaign
from gazekey_attacks.running.batch import batches
from gazekey_eval.measures.scores import COLUMNS


def test_it_passes(ci):
    assert ci.status == 0, ci.output
    assert ci.report["passed"]


def test_it_covers_every_attack_and_level(ci):
    cases = read_campaign("ci").cases
    assert {type(case.attack) for case in cases} == {*BUILT_IN.values()} - {BUILT_IN["clip"]}  # needs a file
    assert {row["case"] for row in ci.rows} == {case.label for case in cases}
    assert {row["level"] for row in ci.rows} == {"signal", "video", "pam"}


def test_trials_agree_with_the_report(ci):
    assert list(ci.rows[0])[:4] == ["species", "level", "accepted", "seconds"]
    for case in ci.report["cases"]:
        accepted = [int(row["accepted"]) for row in ci.rows if row["case"] == case["case"]]
        assert (sum(accepted), len(accepted)) == (case["accepted"]["count"], case["accepted"]["of"])


def test_attackers_retry_until_they_win_or_reach_the_limit(ci):
    replays = [row["attempt"] for row in ci.rows if row["case"] == "replay signal login"]
    assert replays == ["1", "2", "3", "4", "5"] * 100
    assert [row["accepted"] for row in ci.rows if row["case"] == "genuine pam login"].count("1") == 1


def test_the_page_stands_alone_and_traces_every_winner(ci):
    page = (ci.folder / "report.html").read_text()
    assert all(address.startswith("data:") for address in re.findall(r'(?:src|href)="([^"]*)', page))
    winners = [c["case"] for c in ci.report["cases"] if c["role"] != "genuine" and c["accepted"]["count"]]
    assert "splice (library=10) signal login" in winners
    assert re.findall(r'alt="A trace of ([^"]*)', page) == winners


def test_junit_has_a_test_for_each_gate(ci):
    tests = ElementTree.parse(ci.folder / "junit.xml").iter("testcase")
    assert [test.get("name") for test in tests] == [gate["name"] for gate in ci.report["gates"]]


def test_bob_can_tell_owners_strangers_and_attacks_apart(ci):
    with (ci.folder / "scores" / "face-video.csv").open() as file:
        header, *rows = csv.reader(file)
    assert tuple(header) == COLUMNS
    kinds = {(key.split()[0], enrolled == probed, attack) for enrolled, probed, key, attack, *_ in rows}
    assert kinds >= {("genuine", True, ""), ("impostor", False, ""), ("photo", True, "photo")}


@pytest.mark.parametrize(
    ("target", "name", "without", "cases", "gate"),
    [
        (FreshnessTest, "passed", True, "photo signal login", "Freshness: photos and replays stay out"),
        (identity, "nearest_face", lambda *_: 0.0, "impostor signal login", "Face: strangers stay out"),
        (SmileCheck, "answer", lambda _: Answer.PASSED, "mask video login", "Stiff masks stay out"),
    ],
    ids=["freshness", "face", "smile"],
)
def test_it_fails_without_a_check(
    ci, run_campaign, tmp_path, monkeypatch, target, name, without, cases, gate
):
    """One case is run again, against the damaged engine."""
    folder = shutil.copytree(ci.folder, tmp_path / "run")
    case = next(case for case in read_campaign("ci").cases if case.label == cases)
    for batch in batches(case, range(3)):
        (folder / "progress" / f"{batch.name}.json").unlink()
    monkeypatch.setattr(target, name, without)
    run = run_campaign("ci", folder)
    assert (run.status, run.failed_gates) == (1, [gate])
    assert ElementTree.parse(folder / "junit.xml").find(f".//*[@name='{gate}']/failure") is not None
