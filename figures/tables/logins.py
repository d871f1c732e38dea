"""Owners and attackers on simulated video, beside their targets."""

from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatch
from typing import Any

from figures.tables.markdown import against_target, rate, seconds, table
from gazekey_attacks.trial import Ending

LAPTOPS = ("ordinary", "typical-laptop")
LEAST_PASSING = {"ordinary": 0.98, "typical-laptop": 0.95}
LEAST_PASSING_ELSEWHERE = 0.9
# By species: its name, and the most that may get in.
FAMILIES = {
    "print-*": ("Prints: with holes, bent, practised, moved, glossy or beside a face", 0.01),
    "swap": ("Swaps", 0.01),
    "tablet-*": ("Tablets, 30 or 60 ms late: relit, glossy, or making up their missed light", 0.035),
    "mask": ("Stiff masks", 0.035),
    "practised-mask": ("The same, with eyes that leave the dot on purpose", 0.1),
}
# By case.
ADAPTED = {
    "open-mask (cheat=0)": "A mask with a hole for the mouth",
    "open-mask (cheat=0.5)": "The same, with eyes that leave the dot on purpose",
    "half-mask": "A mask that ends below the eyes, but for the nose",
    "soft-mask": "A soft mask, which takes on 60% of a smile",
    "instant-tablet": "A relit tablet, 10 ms late",
    "quick-tablet": "One that is 30 ms late and makes up its missed light, at 10 frames a second",
}
OTHER_LIGHT = ("daylight", "dim", "10-fps")
REFUSALS = {
    Ending.NO_FACE: "uncounted",
    Ending.NOT_ENROLLED: "enrolment",
    Ending.NOT_FOLLOWED: "the dots",
    Ending.NOT_RECOGNISED: "the face",
    Ending.FACE_LOST: "a lost face",
}


def cases_of(report: Any, species: str, conditions: Sequence[str]) -> list[Any]:
    return [
        case
        for case in report["cases"]
        if fnmatch(case["species"], species) and case["settings"]["condition"] in conditions
    ]


def accepted(cases: Sequence[Any]) -> tuple[int, int]:
    """Of the attempts on victims who could enrol."""
    endings = sum((Counter[str](case["endings"]) for case in cases), Counter[str]())
    return endings[Ending.ACCEPTED], endings.total() - endings[Ending.NOT_ENROLLED]


def owners(field: Any) -> str:
    return table(("Condition", "Passed", "Median time", "Refused by"), map(_owners_row, field["cases"]))


def attacks(live: Any) -> str:
    def cell(species: str, conditions: Sequence[str], most: float) -> str:
        count, of = accepted(cases_of(live, species, conditions))
        return against_target(rate(count, of), is_met=count <= most * of) if of else ""

    rows = [
        (
            name,
            *(cell(species, each, most) for each in (LAPTOPS[:1], LAPTOPS[1:], OTHER_LIGHT)),
            f"{most:.1%}",
        )
        for species, (name, most) in FAMILIES.items()
    ]
    return table(("Attack", "Ordinary laptop", "Typical laptop", "Daylight, dim or 10 fps", "Target"), rows)


def adapted_attacks(live: Any) -> str:
    by_name = {case["name"]: case for case in live["cases"]}
    return table(
        ("Attack", "Got in"), ((words, rate(*accepted([by_name[name]]))) for name, words in ADAPTED.items())
    )


def _owners_row(case: Any) -> tuple[str, ...]:
    condition, endings = case["settings"]["condition"], Counter[str](case["endings"])
    good = endings[Ending.ACCEPTED] + endings[Ending.NO_FACE] * (condition == "cheap-laptop")
    is_met = good >= LEAST_PASSING.get(condition, LEAST_PASSING_ELSEWHERE) * endings.total()
    causes = Counter({words: endings[ending] for ending, words in REFUSALS.items()})
    for checks, count in case["unmet_cues"].items():
        causes[f"`{checks.split('+')[0]}`"] += count
    return (
        f"`{condition}`",
        against_target(rate(endings[Ending.ACCEPTED], endings.total()), is_met=is_met),
        seconds(case["median_seconds"]),
        ", ".join(f"{cause} {count}" for cause, count in causes.most_common() if count),
    )
