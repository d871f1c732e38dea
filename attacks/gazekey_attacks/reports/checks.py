"""What each of a login's checks made of the owner and of each attack."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np

from gazekey.common.arrays import Array
from gazekey_attacks.attack import Role
from gazekey_attacks.planning.plan import Case
from gazekey_attacks.reports.counts import Counts, describe
from gazekey_attacks.reports.tables import Table
from gazekey_attacks.trial import CHECKS, Row

Curves: TypeAlias = dict[str, dict[str, tuple[Array, Array]]]  # by check and species: BPCER and APCER
Margins: TypeAlias = Counter[float]

OWNER = Role.OWNER.value


class Checks:
    def __init__(self) -> None:
        self._errors: dict[tuple[str, str], dict[str, Counts]] = defaultdict(lambda: defaultdict(Counts))
        self._margins: dict[tuple[str, str], dict[str, Margins]] = defaultdict(lambda: defaultdict(Counter))

    def add(self, case: Case, rows: list[Row]) -> None:
        if case.level == "signal" or case.attack.role is Role.STRANGER:
            return
        is_owner = case.attack.role is Role.OWNER
        for row in rows:
            margins = row.result.margins or {}
            for check, passed in (row.result.answers or {}).items() if row.result.past_face_check else ():
                errors = self._errors[case.setup, OWNER if is_owner else case.name][check]
                errors.add((row.victim, row.attacker), passed != is_owner)
                margin = float(f"{margins.get(check, -math.inf):.2g}")  # so that memory does not grow
                self._margins[case.setup, check][case.species][margin] += 1

    def facts(self) -> list[dict[str, Any]]:
        """The owner's BPCER first, then each attack's APCER."""
        return [
            {"level": setup, "name": name, "errors": {check: each.rate() for check, each in counts.items()}}
            for (setup, name), counts in sorted(self._errors.items(), key=lambda item: item[0][1] != OWNER)
        ]

    def curves(self) -> dict[str, Curves]:
        """By level, as a check's limit moves."""
        curves: dict[str, Curves] = defaultdict(dict)
        for (setup, check), by_species in self._margins.items():
            if OWNER in by_species and len(by_species) > 1:
                attacks = {species: each for species, each in by_species.items() if species != OWNER}
                curves[setup][check] = {
                    name: _curve(by_species[OWNER], each) for name, each in attacks.items()
                }
        return curves


def checks_tables(report: Mapping[str, Any]) -> Iterator[Table]:
    for level in dict.fromkeys(each["level"] for each in report["checks"]):
        rows = [
            [
                "The owner: BPCER" if each["name"] == OWNER else each["name"],
                *(describe(each["errors"][check]) if check in each["errors"] else "" for check in CHECKS),
            ]
            for each in report["checks"]
            if each["level"] == level
        ]
        yield Table(title=f"At {level} level", note="", header=["Who", *CHECKS], rows=rows)


def _curve(owner: Margins, attack: Margins) -> tuple[Array, Array]:
    """What was not measured is refused at any limit."""
    limits = np.array(sorted({*owner, *attack, math.inf} - {-math.inf}))

    def refused(margins: Margins) -> Array:
        below = np.array([*margins]) < limits[:, None]
        return np.asarray(below @ np.array([*margins.values()]) / margins.total())

    return refused(owner), 1 - refused(attack)
