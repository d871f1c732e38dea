"""`campaign search`. All but the slow test climb the margins of a made-up engine."""

import csv
import json

import pytest
from click.testing import CliRunner

from gazekey.cli import main
from gazekey_attacks.kinds import BUILT_IN
from gazekey_attacks.planning.campaign_file import read_campaign
from gazekey_attacks.reports import report
from gazekey_attacks.running import groundwork, work
from gazekey_attacks.search.score import score
from gazekey_attacks.search.search_file import read_searches
from gazekey_attacks.trial import Result, Row


def search(name, folder, *options):
    arguments = ["campaign", "search", str(name), "--out", str(folder), "--jobs", "1", *options]
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.fixture
def played(monkeypatch):
    """A tablet gets in with one in about 200 of the default settings. Lists who was attacked, and how."""
    played = []

    def play(campaign, batch, look, faces):
        tablet = batch.case.attack
        played.append((campaign.cast.number(batch.victim), batch.case.seed, tablet))
        margins = {
            "prompt": 7.5 - 1000 * tablet.delay_seconds,
            "skin": 0.1 - 100 * tablet.gloss - (not tablet.relit),
        }
        result = Result("accepted" if min(margins.values()) > 0 else "not-live", 3.0, margins=margins)
        return {
            "rows": [Row(trial, 1, batch.victim, None, {}, result) for trial in batch.trials],
            "trace": None,
        }

    monkeypatch.setattr(work, "play", play)
    monkeypatch.setattr(work, "fetch", lambda *_, **__: None)
    monkeypatch.setattr(groundwork, "_prepare_victim", lambda *_: {"look": "made up"})
    monkeypatch.setattr(groundwork.Look, "from_arrays", str)
    monkeypatch.setattr(report, "page", lambda *_: "")
    return played


@pytest.mark.parametrize("seed", ["0", "1", "2"])
def test_it_climbs_the_margins_to_settings_that_chance_would_miss(played, tmp_path, seed):
    result = search("puppet", tmp_path, "--seed", seed, "--trials", "1", "--rounds", "50", "--json")
    [found] = json.loads(result.stdout)["searches"]
    assert (result.exit_code, found["confirmed"]["count"], found["confirmed"]["of"]) == (0, 30, 30)
    with (tmp_path / "rounds.csv").open() as file:
        rounds = list(csv.DictReader(file))
    assert (len(rounds), rounds[0]["wins"]) == (50, "0")
    assert float(max(rounds, key=lambda each: float(each["score"]))["margin_prompt"]) > 0


def test_rounds_share_their_people_and_the_confirmation_has_others(played, tmp_path):
    search("puppet", tmp_path, "--rounds", "4", "--trials", "2", "--confirm", "3")
    searched, confirmed = played[:8], played[8:]
    assert len({(person, seed) for person, seed, _ in searched}) == 2
    assert len({person for person, *_ in confirmed} - {person for person, *_ in searched}) == 3
    assert {tablet for *_, tablet in confirmed} < {tablet for *_, tablet in searched}


def test_it_carries_on_and_refuses_another_search(played, tmp_path):
    first = search("puppet", tmp_path, "--rounds", "8").output
    played.clear()
    assert (search("puppet", tmp_path, "--rounds", "8").output, played) == (first, [])
    assert search("puppet", tmp_path, "--rounds", "9").exit_code == 2


def test_it_keeps_to_a_files_ranges_and_gates(played, write, tmp_path):
    file = write("""
        [[search]]
        kind = "puppet"
        rounds = 10
        settings = { relit = true, gloss = 0 }
        ranges = { delay_seconds = { low = 0.00123456, high = 0.0012346 }, condition = ["knees"] }

        [[gate]]
        name = "Tablets stay out"
        max_accepts = 0
    """)
    result = search(file, tmp_path / "out")
    assert (result.exit_code, "30 of 30" in result.output) == (1, True)
    assert {(each.relit, each.gloss, each.condition) for *_, each in played} == {(True, 0, "knees")}
    assert all(0.00123456 <= each.delay_seconds <= 0.0012346 for *_, each in played)


def test_a_win_beats_any_miss_and_a_near_miss_beats_a_far_one():
    def of(ending, **margins):
        return score([Row(0, 1, 0, None, {}, Result(ending, 1.0, margins=margins))], 1.0)

    ordered = [
        of("no-face"),
        of("not-followed", freshness=-5),
        of("not-live", freshness=1, prompt=-40, eyes=1000),
        of("not-live", freshness=1, prompt=-2, eyes=0.1),
        of("accepted", freshness=0),
    ]
    assert ordered == sorted(set(ordered))


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("people = 3", "no [[search]]"),
        ('search = [{ kind = "genuine" }]', "the owner is no attack"),
        ('search = [{ kind = "impostor", level = "signal" }]', "no setting to search"),
        ('search = [{ kind = "mask", level = "pam" }]', "level cannot be 'pam'"),
        ('search = [{ kind = "mask", ranges.cheet = [1] }]', "The nearest is 'cheat'"),
        ('search = [{ kind = "mask", ranges.cheat = { low = 0, high = 9 } }]', "from -3 to 3, not 9"),
        ('search = [{ kind = "mask", ranges.cheat = { low = 1, high = 0 } }]', "less than high"),
        ('search = [{ kind = "mask", ranges.cheat = { low = 0, high = 1, log = true } }]', "above 0"),
        ('search = [{ kind = "mask", ranges.cheat = 1 }]', "a list or a table"),
        ('search = [{ kind = "mask", ranges.matched = { low = 0, high = 1 } }]', "true or false"),
        ('search = [{ kind = "splice", ranges.library = { low = 1, high = 2.5 } }]', "a whole number"),
        ('search = [{ kind = "mask", ranges.cheat = [1], settings.cheat = 1 }]', "both settings and ranges"),
        ('search = [{ kind = "mask" }, { kind = "mask" }]', "two searches are 'mask video'"),
        (
            'search = [{ kind = "mask" }]\ngate = [{ name = "g", species = "msk", max_accepts = 0 }]',
            "no case",
        ),
    ],
)
def test_a_bad_file_is_refused_before_any_work(write, tmp_path, text, told):
    result = search(write(text), tmp_path / "out")
    assert (result.exit_code, told in result.output, (tmp_path / "out").exists()) == (2, True, False)


def test_the_built_in_search_has_every_attack_that_answers_the_dot():
    searched = {BUILT_IN[each.entry.kind] for each in read_searches("live", None, {}).each}
    assert searched == {type(case.attack) for case in read_campaign("live").cases} | {BUILT_IN["splice"]}


@pytest.mark.slow
def test_it_finds_a_tablet_as_strong_as_the_best_set_by_hand(models, run_campaign, write, tmp_path):
    result = search(
        "puppet", tmp_path / "search", "--rounds", "24", "--trials", "2", "--confirm", "10", "--json"
    )
    file = write(
        'attack = [{ kind = "puppet", level = "video", trials = 10, settings.delay_seconds = 0.01 }]'
    )
    by_hand = run_campaign(file, tmp_path / "hand", "--seed", "1").report["cases"][0]["accepted"]
    assert json.loads(result.stdout)["searches"][0]["confirmed"]["count"] >= by_hand["count"] - 1
