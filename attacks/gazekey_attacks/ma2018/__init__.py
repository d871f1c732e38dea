"""The experiment of Ma et al. (Sensors, 2018), repeated with simulated people."""

from collections.abc import Iterator
from functools import partial

from gazekey.ma2018.route import FPS
from gazekey_attacks.kinds import BUILT_IN
from gazekey_attacks.ma2018 import analysis, comparison, published, sequences
from gazekey_attacks.planning.plan import Campaign, Case
from gazekey_attacks.reports.gates import Verdict
from gazekey_attacks.reports.tables import Table
from gazekey_attacks.running.folder import Job, Pieces
from gazekey_attacks.trial import Ending, Result, Row


def jobs(campaign: Campaign) -> Iterator[Job]:
    if size := campaign.ma2018:
        for plan in dict.fromkeys(
            plan for owner in range(campaign.people) for plan in sequences.plans(campaign, owner)
        ):
            yield plan.name, partial(sequences.record, campaign.cast, size.frames, plan)
        for owner in range(campaign.people if size.compared else 0):
            yield f"ma2018-compared-{owner}", partial(comparison.compare, campaign, owner, size.compared)


def analyses(campaign: Campaign, pieces: Pieces) -> Iterator[Job]:
    """Of the owners whose sequences are all there."""
    for owner in range(campaign.people if campaign.ma2018 else 0):
        plans = sequences.plans(campaign, owner)
        if not pieces.has(_analysis(owner)) and all(pieces.has(plan.name) for plan in plans):
            recorded = [(plan, pieces.load(plan.name)) for plan in plans]
            yield _analysis(owner), partial(analysis.analyse, campaign, owner, recorded)


def findings(campaign: Campaign, pieces: Pieces) -> tuple[list[Table], list[Verdict], dict[Case, list[Row]]]:
    """The last holds the test split."""
    if not (size := campaign.ma2018):
        return [], [], {}
    owners = range(campaign.people)
    names = [*(name for name, _ in jobs(campaign)), *map(_analysis, owners)]
    if missing := sum(not pieces.has(name) for name in names):
        found = f"{missing} of {len(names)} jobs did not run"
        return [], [Verdict(name="Ma et al.'s experiment ran", passed=False, wanted="all", found=found)], {}
    probes = [analysis.Probe(*probe) for owner in owners for probe in pieces.load(_analysis(owner))["probes"]]
    chosen = [pieces.load(_analysis(owner))["chosen"] for owner in owners]
    tables, gates = published.findings(probes, chosen, size)
    if size.compared:
        tables.append(comparison.table([pieces.load(f"ma2018-compared-{owner}") for owner in owners]))
    return tables, gates, dict(_test_split(probes, size.frames / FPS))


def _analysis(owner: int) -> str:
    return f"ma2018-analysis-{owner}"


def _test_split(probes: list[analysis.Probe], seconds: float) -> Iterator[tuple[Case, list[Row]]]:
    results = {True: Result(Ending.ACCEPTED, seconds), False: Result(Ending.NOT_RECOGNISED, seconds)}
    for species, own in (("genuine", True), ("impostor", False)):
        chosen = (probe for probe in probes if probe.group == "test" and probe.is_owner == own)
        rows = [
            Row(trial, 1, probe.owner, probe.person, {}, results[probe.accepted])
            for trial, probe in enumerate(chosen)
        ]
        yield Case(species, BUILT_IN[species](), "video", trials=len(rows), swept="ma2018 test split"), rows
