"""Gates, on made-up trials."""

import pytest

from gazekey_attacks.planning.campaign_file import CAMPAIGNS, read_campaign
from gazekey_attacks.reports import tables
from gazekey_attacks.reports.gates import finding_of, needed
from gazekey_attacks.trial import Result


def campaign(kind, trials, gate, more=""):
    attack = f'[[attack]]\nkind = "{kind}"\nlevel = "signal"\ntrials = {trials}\n{more}\n'
    return attack + f'[[gate]]\nname = "g"\n{gate}' * bool(gate)


def found(run):
    return finding_of(run.report["gates"][-1])


def test_one_trial_does_not_prove_a_small_rate(made_up):
    run = made_up(campaign("photo", 1, "max_rate = 0.00001"), lambda trial: 0)
    assert (found(run), run.report["passed"]) == ("unproven", False)
    assert "takes 368,887 or more trials" in run.report["gates"][-1]["found"]
    assert '<failure message="Unproven.' in (run.folder / "junit.xml").read_text()
    assert "Of 2 gates: 1 unproven" in run.page


@pytest.mark.parametrize(
    ("kind", "people", "wins", "gate", "finding"),
    [
        ("photo", 3, 0, "max_rate = 0.05", "passed"),
        ("photo", 3, 4, "max_rate = 0.05", "unproven"),
        ("photo", 3, 6, "max_rate = 0.05", "failed"),
        ("photo", 3, 0, "max_rate = 0", "unproven"),
        ("photo", 3, 0, "max_rate = 5e-324", "unproven"),
        ("photo", 3, 100, "max_rate = 1", "passed"),
        ("splice", 3, 0, "max_rate = 0.05", "unproven"),
        ("splice", 100, 0, "max_rate = 0.05", "passed"),
        ("genuine", 3, 100, "min_rate = 0.8", "unproven"),
        ("genuine", 25, 100, "min_rate = 0.8", "passed"),
        ("genuine", 25, 79, "min_rate = 0.8", "failed"),
        ("genuine", 25, 100, "min_rate = 1", "unproven"),
        ("genuine", 3, 80, "min_accepts = 80", "passed"),
        ("genuine", 3, 79, "min_accepts = 80", "failed"),
        ("splice", 3, 2, "max_accepts = 2", "passed"),
        ("splice", 3, 3, "max_accepts = 2", "failed"),
    ],
)
def test_a_rate_passes_only_with_its_whole_interval(made_up, kind, people, wins, gate, finding):
    assert found(made_up(campaign(kind, 100, gate), lambda trial: trial < wins, people)) == finding


def test_a_win_never_proves_what_a_clean_run_could_not(made_up):
    text = campaign("splice", 1000, "max_rate = 0.136")
    clean, one_win = (made_up(text, lambda trial, n=n: trial < n, 25) for n in (0, 1))
    assert one_win.report["cases"][0]["accepted"]["high"] < 0.136
    assert found(clean) == found(one_win) == "unproven"


@pytest.mark.parametrize(
    ("kind", "gate", "finding"),
    [
        ("replay", "max_rate = 0.15", "failed"),
        ("replay", 'max_rate = 0.15\nper = "attempt"', "passed"),
        ("genuine", "min_rate = 0.25", "failed"),
        ("genuine", 'min_rate = 0.25\nper = "transaction"', "passed"),
    ],
)
def test_retries_do_not_dilute_a_rate(made_up, kind, gate, finding):
    """Two trials in five get in, at the last of five tries."""
    assert found(made_up(campaign(kind, 100, gate, "tries = 5"), lambda n: 5 * (n < 40), 100)) == finding


@pytest.mark.parametrize(
    ("gate", "finding"),
    [
        ("max_accepts = 40", "passed"),
        ("max_accepts = 39", "failed"),  # counts add up
        ("max_rate = 0.25", "failed"),  # although the mean is 0.2
        ("min_accepts = 11", "failed"),
        ("max_accepts = 10\nsettings.library = 1", "passed"),
        ("max_accepts = 10\nsettings.library = [1, 3]", "failed"),
        ('max_accepts = 10\nspecies = "replay (library=1)"', "passed"),
        ('max_accepts = 10\nspecies = "replay (library=3)"', "failed"),
    ],
)
def test_a_gate_covers_a_sweep_or_one_of_its_cases(made_up, gate, finding):
    text = campaign("replay", 100, gate, "sweep.library = [1, 3]")
    assert found(made_up(text, [lambda trial: trial < 10, lambda trial: trial < 30])) == finding


@pytest.mark.parametrize("outcome", [None, Result("not-enrolled", 0.0)], ids=["not run", "not enrolled"])
def test_an_attack_that_was_never_made_passes_no_gate(made_up, outcome):
    assert found(made_up(campaign("splice", 3, "max_accepts = 0"), lambda trial: outcome)) == "unproven"


@pytest.mark.parametrize(("most", "finding"), [(2, "passed"), (1, "failed")])
def test_a_refusal_before_any_dot_is_told_from_one_that_counts(made_up, most, finding):
    endings = ["accepted", "no-face", "no-face", "no-face", "not-live", "not-enrolled"]
    run = made_up(campaign("genuine", 6, f"max_counted_refusals = {most}"), lambda n: Result(endings[n], 0.0))
    assert found(run) == finding
    assert tables.logins(run.report)["rows"][0][-1].startswith("3 of 5")


def test_a_run_without_gates_does_not_say_passed(made_up):
    run = made_up(campaign("splice", 3, ""), lambda trial: 1, people=1)
    assert run.report["passed"] is None
    assert "Passed" not in run.page + tables.verdict(run.report)
    assert "1 enrolled person" in run.page
    assert "got through in 1 of\n1 case." in run.page


@pytest.mark.parametrize("name", [path.stem for path in sorted(CAMPAIGNS.glob("*.toml"))])
def test_the_built_in_campaigns_can_meet_their_gates(name):
    plan = read_campaign(name)
    for gate in plan.gates:
        for case in filter(gate.covers, plan.cases):
            is_independent = case.attack.blind and case.goal == "login"
            worth = case.trials if is_independent else min(case.trials, plan.people)
            assert worth >= needed(
                min(1 if gate.max_rate is None else gate.max_rate, 1 - (gate.min_rate or 0))
            )
            assert case.trials >= (gate.min_accepts or 0)
