"""The default login and this method's challenge, each alone, against the same people and attacks."""

import statistics
from collections.abc import Sequence
from typing import Any

import numpy as np

from gazekey.auth.challenge.freshness import choose_with
from gazekey.common.outcome import Status
from gazekey.ma2018.procedures import CHALLENGE_SECONDS, Challenge
from gazekey_attacks.context import AttackContext
from gazekey_attacks.kinds import BUILT_IN
from gazekey_attacks.levels.logins import Presenter, VideoLogins
from gazekey_attacks.ma2018.sequences import STREAM, streams
from gazekey_attacks.planning.participants import ENROLMENT_DAY, networks
from gazekey_attacks.planning.plan import Campaign, Case
from gazekey_attacks.reports.counts import Counts, describe
from gazekey_attacks.reports.tables import Table
from gazekey_attacks.victim import ENROLLING, Victim, as_themselves, enrol_on_video
from gazekey_sim.ma2018.takes import learn, perform

KINDS = ("genuine", "impostor", "photo", "replay", "splice", "cutout", "puppet")


def compare(campaign: Campaign, owner: int, attempts: int) -> list[dict[str, Any]]:
    """After one sitting of enrolment, as in the engine. Empty if either enrolment failed."""
    cast = campaign.cast
    sitting = cast.visit(as_themselves(cast, owner, ENROLMENT_DAY), owner, [ENROLLING, 0])
    look, profile = enrol_on_video(cast, owner), learn(sitting, [STREAM, owner], networks(), streams())
    if look is None or profile is None:
        return []
    victim, rows = Victim(cast, owner, look), []
    for number, kind in enumerate(KINDS):
        attack = BUILT_IN[kind]()
        for attempt in range(attempts):
            seed = [campaign.seed, STREAM, owner, number, attempt]
            stranger = campaign.people + (owner * attempts + attempt) % campaign.strangers
            known, *secrets = (
                np.random.default_rng([*seed, side]) for side in (0, 1, 1)
            )  # the same seat twice
            plot = AttackContext(cast, victim, stranger, {}, 2 + attempt, "reading", known)
            default = VideoLogins(campaign, Case(kind, attack, "video"), victim).play(plot, secrets[0]).result
            visit = Presenter(attack, plot).visit(secrets[1])
            challenge = Challenge(visit.screen.area, [profile], choose=choose_with(secrets[1]))
            passed = perform(challenge, visit, networks(), streams()).status is Status.OK
            verdicts = [default.accepted, passed, default.accepted and passed]
            pair = [owner, attack.attacker(plot)]
            rows.append({"kind": kind, "pair": pair, "verdicts": verdicts, "seconds": default.seconds})
    return rows


def table(owners: Sequence[list[dict[str, Any]]]) -> Table:
    attempts = [attempt for each in owners for attempt in each]
    rows = []
    for kind in KINDS:
        columns = [Counts() for _ in range(3)]
        for attempt in (each for each in attempts if each["kind"] == kind):
            for counts, passed in zip(columns, attempt["verdicts"], strict=True):
                counts.add(tuple(attempt["pair"]), passed)
        rows.append([kind, *(describe(each.rate(independent=BUILT_IN[kind].blind)) for each in columns)])
    if times := [each["seconds"] for each in attempts if each["kind"] == "genuine" and each["verdicts"][0]]:
        median = statistics.median(times)
        rows.append(
            ["median time", *(f"{n:.1f} s" for n in (median, CHALLENGE_SECONDS, median + CHALLENGE_SECONDS))]
        )
    note = (
        f"Beside the default: {sum(map(bool, owners))} of {len(owners)} owners could enrol for both methods."
    )
    header = ["Accepted", "Default", "Ma et al. alone", "Both"]
    return Table(title="Ma et al. beside the default", note=note, header=header, rows=rows)
