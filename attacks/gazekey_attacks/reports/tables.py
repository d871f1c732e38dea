"""The report's tables as plain text cells, for the page and the terminal alike."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypedDict

from gazekey_attacks.attack import Role
from gazekey_attacks.reports.counts import describe, describe_effective, plural
from gazekey_attacks.reports.gates import Finding, finding_of
from gazekey_attacks.reports.standards import MEANINGS
from gazekey_attacks.trial import Ending
from gazekey_eval.measures.eer import Estimate

MARKS = {Finding.PASSED: "pass", Finding.UNPROVEN: "UNPROVEN", Finding.FAILED: "FAIL"}


class Table(TypedDict):
    title: str
    note: str
    header: list[str]
    rows: list[list[str]]


def provenance(report: Mapping[str, Any]) -> str:
    if not report["simulated"]:
        return "People and sensors are real. Brackets hold the rate and its 95% interval."
    real = ", but for the eye tracker's recordings, which are the tester's" * report["real_recordings"]
    return f"People and sensors are simulated{real}. Brackets hold the rate and its 95% interval."


def verdict(report: Mapping[str, Any]) -> str:
    if report["passed"] is None:
        return "No verdict: the campaign has no gates."
    findings = [finding_of(gate) for gate in report["gates"]]
    failed, unproven = findings.count(Finding.FAILED), findings.count(Finding.UNPROVEN)
    if not failed and not unproven:
        return "Passed every gate."
    counts = [f"{failed:,} failed"] * bool(failed) + [f"{unproven:,} unproven"] * bool(unproven)
    return f"Failed. Of {plural(len(findings), 'gate')}: {' and '.join(counts)}."


def caveats(report: Mapping[str, Any]) -> Iterator[str]:
    for case in report["cases"]:
        if count := case["repeats"]:
            yield f"{case['case']}: left out {plural(count, 'trial')} that only repeated a recording."
        if count := case["endings"].get(Ending.NOT_ENROLLED):
            counted = "counted as refused" if case["role"] == Role.OWNER else "left out"
            yield f"{case['case']}: {plural(count, 'trial')} of people who could not enrol, {counted}."


def gates(report: Mapping[str, Any]) -> Table:
    rows = [
        [MARKS[finding_of(gate)], gate["name"], gate["wanted"], gate["found"]] for gate in report["gates"]
    ]
    return Table(title="Gates", note="", header=["", "Gate", "Wanted", "Found"], rows=rows)


def logins(report: Mapping[str, Any]) -> Table:
    rows = [
        [
            case["name"],
            case["level"],
            describe(case["accepted"]),
            describe_effective(case["accepted"]),
            f"{describe(case['accepted_within_tries'])} in {case['tries']}" if case["tries"] > 1 else "",
            _seconds(case["median_seconds"]),
            describe(case["non_response"]) if Ending.NO_FACE in case["endings"] else "",
        ]
        for case in _cases(report, "login")
    ]
    header = ["Who", "Level", "Attempts accepted", "Effective", "Transactions, with retries", "Median time"]
    header.append("Refused uncounted")
    note = (
        "For an attack, the share of attempts accepted is its IAPAR. Times run from the first dot to a pass."
        " A refusal before any dot does not count toward the limit of failures."
    )
    return Table(title="Logins", note=note, header=header, rows=rows)


def sessions(report: Mapping[str, Any]) -> Table:
    rows = [
        [
            case["name"],
            case["level"],
            describe(case["accepted"]),
            describe_effective(case["accepted"]),
            *(_seconds(case[key], "-") for key in ("median_asked_seconds", "median_seconds", "p90_seconds")),
        ]
        for case in _cases(report, "session")
    ]
    stayed = f"Still in after {report['stay_seconds']:g} s"
    header = ["Who", "Level", stayed, "Effective", "Asked, median", "Locked, median", "Locked, 90%"]
    note = (
        "At signal level the watcher has only an eye tracker; at video level it has a camera. "
        "A dash means that too few sessions came that far."
    )
    return Table(title="Watched sessions", note=note, header=header, rows=rows)


def measures(report: Mapping[str, Any]) -> Table:
    levels = report["measures"]
    rows = [
        [name, meaning, *(describe(each[name]) for each in levels.values())]
        for name, meaning in MEANINGS.items()
        if levels
    ]
    if enrolled := report["failure_to_enrol"]:
        cells = [describe(enrolled) if level == "video" else "" for level in levels]
        rows.append(["FTE", "people who could not enrol on video", *cells])
    return Table(title="Error rates", note="", header=["", "The share of", *levels], rows=rows)


def presentations(report: Mapping[str, Any]) -> Table:
    rows = [
        [
            case["name"],
            case["level"],
            describe(case["apcer"]),
            describe(case["non_response"]),
            "" if case["closest_face"] is None else f"{case['closest_face']:.3f}",
        ]
        for case in _cases(report, "login")
        if "apcer" in case
    ]
    note = "APCER leaves out the attempts that ended earlier, on a face that was not found or not recognised."
    header = ["Species", "Level", "APCER: taken for live", "APNRR: no verdict", "Closest face distance"]
    return Table(title="Presentation attacks", note=note, header=header, rows=rows)


def equal_errors(report: Mapping[str, Any]) -> Table:
    rows = [
        [
            each["score"],
            each["level"],
            str(Estimate(**each["eer"])),
            f"{each['counts']['genuine']:,} / {each['counts']['impostor']:,}",
        ]
        for each in report["scores"]
        if each["eer"]
    ]
    header = ["Score", "Level", "EER, one threshold", "Genuine / impostor scores"]
    return Table(title="Equal error rates", note="", header=header, rows=rows)


def conditions(report: Mapping[str, Any]) -> Table:
    rows = [
        [case["case"], condition, describe(rate)]
        for case in report["cases"]
        if case["accepted"] and 0 < case["accepted"]["rate"] < 1
        for condition, rate in case["by_condition"].items()
    ]
    note = "Only cases whose attempts ended differently. report.json has them all."
    return Table(title="Results by condition", note=note, header=["Case", "Condition", "Accepted"], rows=rows)


def as_lines(tables: Sequence[Table]) -> Iterator[str]:
    for table in tables:
        if not table["rows"]:
            continue
        yield table["title"]
        columns = [column for column in zip(table["header"], *table["rows"], strict=True) if any(column[1:])]
        widths = [max(map(len, column)) for column in columns]
        for row in zip(*columns, strict=True):
            yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()
        yield ""


def _cases(report: Mapping[str, Any], goal: str) -> list[Mapping[str, Any]]:
    return [case for case in report["cases"] if case["goal"] == goal and case["trials"]]


def _seconds(seconds: float | None, otherwise: str = "") -> str:
    return otherwise if seconds is None else f"{seconds:.1f} s"
