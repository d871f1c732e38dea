"""The experiment of Eberz et al., "28 Blinks Later" (CCS 2019), repeated with simulated people."""

from collections.abc import Iterator
from functools import partial

from gazekey_attacks.eberz import lamp, protocol, published
from gazekey_attacks.planning.plan import Campaign
from gazekey_attacks.reports.gates import Verdict
from gazekey_attacks.reports.tables import Table
from gazekey_attacks.running.folder import Job, Pieces


def jobs(campaign: Campaign) -> Iterator[Job]:
    if size := campaign.eberz:
        for session in protocol.SESSIONS:
            yield f"eberz-{session}", partial(protocol.measure, campaign.cast, campaign.people, size, session)
        for victim in range(campaign.people):
            yield f"eberz-lamp-{victim}", partial(lamp.measure, campaign.cast, campaign.people, size, victim)


def findings(campaign: Campaign, pieces: Pieces) -> tuple[list[Table], list[Verdict]]:
    if not (names := [name for name, _ in jobs(campaign)]):
        return [], []
    if missing := sum(not pieces.has(name) for name in names):
        found = f"{missing} of {len(names)} jobs did not run"
        return [], [Verdict(name="The paper's experiment ran", passed=False, wanted="all of it", found=found)]
    sessions = {session: pieces.load(f"eberz-{session}") for session in protocol.SESSIONS}
    table, gates = lamp.findings([pieces.load(f"eberz-lamp-{victim}") for victim in range(campaign.people)])
    return [published.table_4(sessions), published.cross_task(sessions["calibrated"]), table], gates
