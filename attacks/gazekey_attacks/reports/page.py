"""The report as one HTML page that needs no other file."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import jinja2
from markupsafe import Markup, escape

from gazekey.common.text import printable
from gazekey.continuous.default import THRESHOLD
from gazekey_attacks.attack import Role
from gazekey_attacks.planning.plan import STAY_SECONDS, Campaign
from gazekey_attacks.reports import charts, limits, tables
from gazekey_attacks.reports.checks import Checks, checks_tables
from gazekey_attacks.reports.counts import describe, plural
from gazekey_attacks.reports.score_sets import ScoreSets
from gazekey_attacks.reports.spread import SCALES
from gazekey_attacks.reports.sweeps import sweeps
from gazekey_attacks.reports.tally import Tally

BRACKET = re.compile(r"\([\d.]+%; [\d.%-]+\)")


def page(
    report: Mapping[str, Any], campaign: Campaign, tallies: Sequence[Tally], scores: ScoreSets, checks: Checks
) -> str:
    engines = {case.setup: campaign.as_met_by(case) for case in campaign.cases}
    score_charts = {
        f"{kind.capitalize()}, {level} level": charts.picture(
            partial(
                charts.scores, scale=SCALES[kind], sides=sides, threshold=_threshold(kind, engines[level])
            )
        )
        for (kind, level), sides in sorted(scores.sets.items())
    }
    watched = [tally for tally in tallies if tally.case.goal == "session" and tally.trials]
    lock_charts = {
        f"Time to lock, {level} level": charts.picture(
            partial(charts.time_to_lock, tallies=same, horizon=STAY_SECONDS), max(3, 0.2 * len(same))
        )
        for level in ("signal", "video")
        if (same := [tally for tally in watched if tally.case.level == level])
    }
    sweep_charts = [
        (f"{each.title}, by {each.setting}", charts.picture(partial(charts.sweep, swept=each), 2.5))
        for each in sweeps(report["cases"])
    ]
    check_charts = {
        f"As each limit moves, {level} level": charts.picture(partial(charts.checks, curves=curves), 4.4)
        for level, curves in checks.curves().items()
    }
    winners = [
        (facts, charts.picture(partial(charts.trace, panels=tally.trace), 2.3))
        for tally, facts in zip(tallies, report["cases"], strict=True)
        if tally.trace and tally.case.attack.role is not Role.OWNER
    ]
    return (
        _templates()
        .get_template("page.html")
        .render(
            report=report,
            tables=tables,
            limits=limits,
            checks_tables=checks_tables,
            check_charts=check_charts,
            sweep_charts=sweep_charts,
            describe=describe,
            plural=plural,
            score_charts=score_charts,
            lock_charts=lock_charts,
            winners=winners,
        )
    )


def _threshold(kind: str, campaign: Campaign) -> float:
    return {
        "face": -campaign.policy.face_threshold,
        "freshness": -math.log(campaign.policy.alpha),
        "eyes": THRESHOLD,
    }[kind]


def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    templates.filters["unbroken"] = _unbroken
    return templates


def _unbroken(cell: str) -> Markup:
    """Keeps a rate's bracket on one line."""
    return Markup(BRACKET.sub(r'<span class="unbroken">\g<0></span>', str(escape(printable(cell)))))
