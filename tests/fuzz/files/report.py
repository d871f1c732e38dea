"""report.json, as `campaign compare` reads it."""

import json

from gazekey.common.text import printable
from gazekey_attacks.reports import FORMAT
from gazekey_attacks.reports.compare import as_tables, compare
from gazekey_attacks.reports.findings import read_findings
from gazekey_attacks.reports.tables import as_lines

REPORT = {
    "format": FORMAT,
    "gates": [{"name": "Photos stay out", "passed": True}, {"name": "Every trial ran", "passed": False}],
    "cases": [
        {
            "case": "a",
            "role": "genuine",
            "accepted": {"count": 1, "of": 2, "rate": 0.5, "low": 0.1, "high": 0.9},
        },
        {"case": "b", "role": "attack", "accepted": None},
    ],
}


def seeds():
    return [json.dumps(REPORT).encode(), json.dumps(REPORT, indent=1).encode()]


def check(data, folder):
    (folder / "report.json").write_bytes(data)
    findings = read_findings(folder)
    comparison = compare(findings, findings)
    assert not comparison["worse"]
    assert json.dumps(comparison, allow_nan=False)
    assert all(printable(line).isprintable() for line in as_lines(as_tables(comparison)))


if __name__ == "__main__":
    from harness import run

    run(check, seeds)
