"""`campaign compare`, on made-up trials."""

import json
import os

import numpy as np
import pytest
from click.testing import CliRunner

from gazekey.cli import main
from gazekey_attacks.reports import FORMAT, findings
from gazekey_attacks.reports.compare import Pairs, _paired

SPLICE = '[[attack]]\nkind = "splice"\nlevel = "signal"\ntrials = 150\n'
OWNER = '[[attack]]\nkind = "genuine"\nlevel = "signal"\ntrials = {}\ntries = {}\n'.format
GATE = '[[gate]]\nname = "Stay out"\nmax_accepts = {}\n'.format


def compare(*paths):
    return CliRunner().invoke(main, ["campaign", "compare", *map(str, paths)], catch_exceptions=False)


def changes(*paths):
    result = compare(*paths, "--json")
    return result.exit_code, [case["change"] for case in json.loads(result.stdout)["cases"]]


def test_a_total_break_of_three_people_is_worse(made_up):
    before = made_up(SPLICE + "settings.delay_seconds = 0.6", lambda trial: 0).folder
    after = made_up(SPLICE + "settings.delay_seconds = 0.2", lambda trial: trial < 135).folder
    assert changes(before, after) == (1, ["worse"])
    assert "150: 135 worse, 0 better" in compare(before, after).output
    assert changes(after, before) == (0, ["better"])
    assert changes(after, after / "report.json") == (0, ["alike"])


def test_losing_every_one_of_a_few_trials_fails_too(made_up):
    before, after = (made_up(OWNER(3, 1), lambda trial, wins=wins: wins).folder for wins in (1, 0))
    assert changes(before, after) == (1, ["maybe worse"])


def test_few_trials_are_not_called_alike(made_up):
    before, after = made_up(OWNER(3, 1), lambda trial: 1), made_up(OWNER(3, 1), lambda trial: trial > 0)
    assert changes(before.folder, after.folder) == (0, ["too few to tell"])
    assert (
        "Too few trials to rule out a change of 10%: 1 case." in compare(before.folder, after.folder).output
    )


def test_pairs_show_what_the_totals_cannot(made_up):
    before, after = (made_up(SPLICE, lambda trial, n=n: trial < n).folder for n in (70, 78))
    assert changes(before, after) == (1, ["worse"])


def test_an_owner_who_needs_more_tries_is_worse(made_up):
    before, after = (made_up(OWNER(9, 5), lambda trial, at=at: at).folder for at in (1, 2))
    assert changes(before, after) == (1, ["worse"])


@pytest.mark.parametrize("unpaired", ["other people", "no trials.csv", "another trials.csv"])
def test_a_break_fails_without_pairs_too(made_up, unpaired):
    before = made_up(SPLICE, lambda trial: 0).folder
    after = made_up("seed = 1\n" * (unpaired == "other people") + SPLICE, lambda trial: trial < 45).folder
    if unpaired != "other people":
        (after / "trials.csv").unlink()
    if unpaired == "another trials.csv":
        (after / "trials.csv").hardlink_to(before / "trials.csv")
    assert changes(before, after) == (1, ["maybe worse"])


def test_wins_in_added_trials_are_not_hidden_by_the_pairs(made_up):
    before = made_up(SPLICE, lambda trial: 0).folder
    after = made_up(SPLICE.replace("150", "300"), lambda trial: trial >= 150).folder
    assert changes(before, after) == (1, ["maybe worse"])


def test_a_dropped_case_or_gate_fails(made_up):
    both, one, gated = (made_up(SPLICE + more, lambda trial: 0).folder for more in (OWNER(3, 1), "", GATE(0)))
    assert changes(both, one) == (1, ["alike", "gone"])
    assert changes(one, both) == (0, ["alike", "new"])
    assert changes(gated, one) == (1, ["alike"])
    assert "Stay out" in compare(gated, one).output


def test_a_passing_gate_cannot_hide_a_failing_one_of_its_name(made_up):
    before, after = (made_up(SPLICE + GATE(0) + GATE(1), lambda trial, n=n: trial < n) for n in (0, 1))
    result = compare(before.folder, after.folder, "--json")
    assert (result.exit_code, json.loads(result.stdout)["gates_now_failing"]) == (1, ["Stay out"])


def test_chance_alone_is_seldom_called_worse():
    before, after = np.random.default_rng(0).random((2, 2000, 60)) < 0.3
    pairs = zip((after & ~before).sum(axis=1), (before & ~after).sum(axis=1), strict=True)
    assert sum(_paired(Pairs(60, *each)) == "worse" for each in pairs) < 0.025 * 2000


@pytest.mark.parametrize("text", ["", "[]", '{"format": "other"}', f'{{"format": "{FORMAT}", "cases": [1]}}'])
def test_other_files_are_refused(write, text):
    result = compare(*[write(text, "report.json")] * 2)
    assert (result.exit_code, "is not a campaign's report" in result.output) == (2, True)


def test_damaged_trials_are_refused(made_up):
    folder = made_up(SPLICE, lambda trial: 0).folder
    (folder / "trials.csv").write_text((folder / "trials.csv").read_text().replace(",", ";"))
    result = compare(folder, folder)
    assert (result.exit_code, "trials.csv is not a campaign's trials" in result.output) == (2, True)


def test_an_oversized_report_is_refused(write):
    os.truncate(file := write("{}", "report.json"), findings.MOST_BYTES + 1)
    assert "over 20,000,000 bytes" in compare(file, file).output
