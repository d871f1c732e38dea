"""What a certifier looks for in a report, on made-up trials."""

import math
import re
from collections import Counter
from importlib.metadata import version

import pytest

from gazekey.auth.evidence import Answer, Evidence
from gazekey_attacks.levels.login_result import _answers
from gazekey_attacks.reports.checks import _curve
from gazekey_attacks.reports.sweeps import sweeps
from gazekey_attacks.trial import Result


def attack(kind, trials=100, more="tries = 5", level="video"):
    return f'[[attack]]\nkind = "{kind}"\nlevel = "{level}"\ntrials = {trials}\n{more}\n'


def findings(run, part):
    return {each["standard"]: each[part]["finding"] for each in run.report["limits"]}


def test_the_worst_species_is_the_best_case_of_a_sweep(made_up):
    text = attack("mask") + attack("puppet", more="sweep.gloss = [0, 1]")
    run = made_up(text, [lambda n: 5 * (n < 40), lambda n: 0, lambda n: n < 30])
    worst = {measure: each["name"] for measure, each in run.report["worst_species"]["video"].items()}
    assert worst == {
        "per_transaction": "mask",
        "per_attempt": "puppet (gloss=1)",
        "apcer": "puppet (gloss=1)",
    }
    assert re.search(rf"Written on \d{{4}}-\d\d-\d\d by gazekey {version('gazekey')}", run.page)


def test_each_species_must_meet_a_limit(made_up):
    run = made_up(attack("cutout") + attack("mask"), [lambda n: 0, lambda n: 5 * (n < 8)], people=100)
    spoofs = findings(run, "spoofs")
    assert [spoofs["FIDO BioLevel 2"], spoofs["Android Class 2"]] == ["failed", "passed"]
    assert {each["finding"] for each in run.report["limits"]} == {"failed", "unproven"}
    assert "needs real faces" in run.page


@pytest.mark.parametrize(
    ("people", "tries", "finding"), [(100, 5, "passed"), (100, 1, "unproven"), (15, 5, "unproven")]
)
def test_a_limit_takes_enough_people_and_every_try(made_up, people, tries, finding):
    run = made_up(attack("mask", more=f"tries = {tries}"), lambda n: 0, people)
    assert findings(run, "spoofs")["FIDO BioLevel 1"] == finding


def test_fido_counts_the_owners_transactions_and_android_the_attempts(made_up):
    rejects = findings(made_up(attack("genuine"), lambda n: 2, people=100), "false_rejects")
    assert [rejects["FIDO BioLevel 2+"], rejects["Android Class 3"]] == ["passed", "failed"]


def test_a_forger_who_is_spared_the_checks_meets_no_limit(made_up):
    assert made_up(attack("splice", level="signal"), lambda n: 0, people=100).report["limits"] == []


def test_a_sweep_is_drawn_against_its_number(made_up):
    text = attack("puppet", 10, "sweep = { relit = [true, false], delay_seconds = [0, 0.1] }")
    run = made_up(text, [lambda n, wins=wins: n < wins for wins in (9, 5, 2, 0)])
    [sweep] = sweeps(run.report["cases"])
    lines = {name: [(value, rate["count"]) for value, rate in line] for name, line in sweep.lines.items()}
    assert lines == {"relit=True": [(0, 9), (0.1, 5)], "relit=False": [(0, 2), (0.1, 0)]}
    assert 'alt="puppet video login, by delay_seconds"' in run.page


def test_security_levels_are_not_pooled(made_up):
    text = attack("genuine", 3, 'sweep.security = ["standard", "strict"]')
    run = made_up(text, [lambda n: Result("accepted", 3.0, face_score=-0.5), lambda n: 0])
    assert {setup: each["FRR"]["count"] for setup, each in run.report["measures"].items()} == {
        "video": 0,
        "video-strict": 3,
    }


def test_each_check_has_its_own_apcer_and_bpcer(made_up):
    def attempt(eyes, **more):
        answers = {"freshness": True, "eyes": eyes > 0, **more}
        return Result(
            "accepted" if all(answers.values()) else "not-live", 3.0, margins={"eyes": eyes}, answers=answers
        )

    owner = [attempt(2), attempt(1), attempt(1, skin=False), attempt(-1)]
    masks = [attempt(-3), attempt(0.5), attempt(-2), attempt(-9)._replace(ending="not-recognised")]
    run = made_up(attack("genuine", 4) + attack("mask", 4), [owner.__getitem__, masks.__getitem__])
    errors = [
        {check: (rate["count"], rate["of"]) for check, rate in each["errors"].items()}
        for each in run.report["checks"]
    ]
    assert errors == [
        {"freshness": (0, 4), "eyes": (1, 4), "skin": (1, 1)},
        {"freshness": (3, 3), "eyes": (1, 3)},
    ]
    assert [row["margin_eyes"] for row in run.rows[:4]] == ["2", "1", "1", "-1"]
    assert 'alt="As each limit moves, video level"' in run.page


def test_a_checks_curve_trades_one_error_for_the_other():
    refused, let_in = _curve(Counter([1, 2, -math.inf, 3]), Counter([0, 2]))
    assert (refused.tolist(), let_in.tolist()) == ([0.25, 0.25, 0.5, 0.75, 1], [1, 0.5, 0.5, 0, 0])


@pytest.mark.parametrize(
    ("relief", "eyes"),
    [(Answer.FAILED, {}), (Answer.PASSED, {"eyes": False})],
    ids=["cut short", "timed out"],
)
def test_an_open_check_has_refused_only_if_it_had_its_time(relief, eyes):
    evidence = Evidence(True, Answer.PASSED, Answer.PASSED, {"relief": relief, "eyes": None}, None)
    assert _answers(evidence) == {"freshness": True, "relief": relief is Answer.PASSED, **eyes}
