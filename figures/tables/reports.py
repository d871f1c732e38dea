"""What campaigns, the benchmark and the tests report, as tables."""

from typing import Any
from xml.etree import ElementTree

from figures.tables.markdown import seconds, table, verbatim
from gazekey_attacks.reports.counts import describe


def logins(report: Any) -> str:
    cases = (case for case in report["cases"] if case["goal"] == "login")
    return table(
        ("Who", "Level", "Accepted"), ((f"`{c['name']}`", c["level"], describe(c["accepted"])) for c in cases)
    )


def sessions(report: Any) -> str:
    rows = (
        (f"`{case['name']}`", describe(case["accepted"]), seconds(case["median_seconds"]))
        for case in report["cases"]
        if case["goal"] == "session"
    )
    return table(("Who", "Still in after 60 s", "Median to the lock"), rows)


def study(report: Any) -> str:
    """The tables of a paper's experiment."""
    parts = (
        f"**{each['title']}.** {each['note']}".strip() + "\n\n" + table(each["header"], each["rows"])
        for each in report["study"]
    )
    return "\n\n".join(parts)


def command_times(bench: Any) -> str:
    rows = (
        (f"`{name}`", *("" if each is None else f"{each:,.0f}" for each in times.values()))
        for part in bench.values()
        for name, times in part.items()
    )
    return table(("Call or command, ms", "Cold", "Warm", "Ten times"), rows)


def printed_by_tests(junit: str) -> str:
    lines = "\n".join(
        each.text or "" for each in ElementTree.fromstring(junit).iter("system-out")
    ).splitlines()
    return verbatim("\n".join(line for line in lines if line.strip() and not line.startswith("---")))
