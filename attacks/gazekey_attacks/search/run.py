"""Runs each search, then a campaign of the best settings with another seed, so with other people."""

import csv
import json
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from gazekey.common.files import write_atomically
from gazekey.common.text import as_cell
from gazekey_attacks.plain import plain
from gazekey_attacks.planning.plan import Campaign, Case
from gazekey_attacks.planning.plugin import AttackError
from gazekey_attacks.reports.counts import describe, plural
from gazekey_attacks.reports.tables import Table
from gazekey_attacks.running.batch import unpack
from gazekey_attacks.running.folder import Pieces, claim
from gazekey_attacks.running.identity import identity
from gazekey_attacks.running.run import run_campaign
from gazekey_attacks.running.work import Work
from gazekey_attacks.running.workers import Workers, hire
from gazekey_attacks.search.optimise import optimise
from gazekey_attacks.search.score import TESTS, margins_of, score
from gazekey_attacks.search.search_file import Search, Searches
from gazekey_attacks.trial import Row
from gazekey_eval.measures.drafts import drafted

FORMAT = "gazekey-search-1"  # of search.json
CONFIRMED = "confirmed"  # the folder of the campaign on fresh people


class Round(NamedTuple):
    case: Case
    score: float
    wins: int
    margins: dict[str, float]  # medians


def run_searches(searches: Searches, folder: Path, jobs: int | None, scheduler: str | None) -> dict[str, Any]:
    """Returns what search.json holds."""
    campaign = searches.campaign
    with claim(folder, _identity(searches)) as pieces:
        with hire(jobs, scheduler) as workers:
            rounds = [_search(search, pieces, workers) for search in searches.each]
        _write_rounds(folder / "rounds.csv", rounds)
        best = [max(each, key=lambda one: one.score) for each in rounds]
        cases = [
            replace(one.case, trials=each.entry.confirm)
            for one, each in zip(best, searches.each, strict=True)
        ]
        fresh = replace(campaign, cast=replace(campaign.cast, seed=campaign.seed + 1), cases=tuple(cases))
        report = run_campaign(fresh, folder / CONFIRMED, jobs, scheduler)
        found = {
            "format": FORMAT,
            **{key: report[key] for key in ("gazekey", "date", "simulated", "real_recordings", "security")},
            "seed": campaign.seed,
            "confirming_seed": fresh.seed,
            "searches": [_facts(*each) for each in zip(searches.each, best, report["cases"], strict=True)],
            **{key: report[key] for key in ("passed", "gates")},
        }
        write_atomically(folder / "search.json", json.dumps(found, indent=1).encode(), 0o644)
    return found


def found_table(found: Mapping[str, Any]) -> Table:
    rows = [
        [
            each["species"],
            f"{plural(each['rounds'], 'round')} of {each['trials']:,}",
            f"{each['best_round_wins']:,}",
            describe(each["confirmed"]),
            ", ".join(f"{name} = {json.dumps(value)}" for name, value in each["best"].items()),
        ]
        for each in found["searches"]
    ]
    header = ["Attack", "Searched", "Best won", "Won on fresh people", "Best settings"]
    return Table(title="The strongest settings found", note="", header=header, rows=rows)


def _search(search: Search, pieces: Pieces, workers: Workers) -> list[Round]:
    """Every round meets the same people, rooms and dots, so rounds differ in their settings alone."""
    trials, rounds = search.entry.trials, list[Round]()
    campaign = replace(search.campaign, people=min(search.campaign.people, trials))
    work = Work(campaign, pieces.within(f"{campaign.people}-people"), quiet=True)

    def play(values: dict[str, Any]) -> float:
        case = search.case(values, trials)
        work.do([case], workers)
        for _, why in work.cut_short.values():
            raise AttackError(f"{why.rstrip('.')}. A changed attack needs another --out.")
        rounds.append(_round(campaign, case, [row for each in work.played(case) for row in unpack(each)[0]]))
        progress.update()
        return rounds[-1].score

    with tqdm(desc=search.key, total=search.entry.rounds, unit=" rounds", disable=None) as progress:
        optimise(search, campaign.seed, play)
    return rounds


def _round(campaign: Campaign, case: Case, rows: Sequence[Row]) -> Round:
    threshold = campaign.as_met_by(case).policy.face_threshold
    margins = [margins_of(row.result, threshold) for row in rows]
    measured = {name: [each[name] for each in margins if name in each] for name in TESTS}
    medians = {name: round(statistics.median(values), 3) for name, values in measured.items() if values}
    return Round(case, round(score(rows, threshold), 4), sum(row.result.accepted for row in rows), medians)


def _identity(searches: Searches) -> dict[str, Any]:
    cases = tuple(case for search in searches.each for case in search.extremes())
    asked = [{"entry": each.entry, "ranges": each.ranges} for each in searches.each]
    return {**identity(replace(searches.campaign, cases=cases)), "searches": plain(asked)}


def _facts(search: Search, best: Round, confirmed: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "species": best.case.species,
        "level": best.case.level,
        "ranges": plain(search.ranges),
        "rounds": search.entry.rounds,
        "trials": search.entry.trials,
        "best": plain(best.case.sweep),
        "settings": confirmed["settings"],
        "best_round_wins": best.wins,
        "confirmed": confirmed["accepted_within_tries"],
    }


def _write_rounds(path: Path, searches: Sequence[Sequence[Round]]) -> None:
    with drafted(path) as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(
            ["species", "level", "round", "settings", "score", "wins", *(f"margin_{n}" for n in TESTS)]
        )
        for rounds in searches:
            for number, (case, nearness, wins, margins) in enumerate(rounds, 1):
                which = as_cell(case.species), case.level, number, as_cell(case.swept)
                table.writerow([*which, nearness, wins, *map(margins.get, TESTS)])
