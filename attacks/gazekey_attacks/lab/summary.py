"""What a volunteer can send in: numbers and fixed words, with no picture, template, name or path."""

from collections.abc import Mapping, Sequence
from typing import Any

from gazekey_attacks.lab.enrolled import Enrolled
from gazekey_attacks.lab.judging import Judged
from gazekey_attacks.lab.species import INSTRUCTIONS

FORMAT = "gazekey-lab-summary-1"
FROM_REPORT = ("gazekey", "date", "simulated", "security", "failure_to_enrol", "measures")


def summary(
    report: Mapping[str, Any], looks: Mapping[int, Enrolled], judged: Sequence[Judged]
) -> dict[str, Any]:
    # A tester may have named a species after a person.
    own = dict.fromkeys(each.species for each in judged if each.species not in INSTRUCTIONS)
    names = {species: f"other-{number}" for number, species in enumerate(own, 1)}
    return {
        "format": FORMAT,
        **{key: report[key] for key in FROM_REPORT},
        "subjects": [{"subject": number, "enrolment": each.how} for number, each in looks.items()],
        "attempts": [
            {
                "subject": each.subject,
                "species": names.get(each.species, each.species),
                "verdict": each.verdict,
                "message": each.message,
                "verdict_when_recorded": each.recorded,
                "recorded_by": each.recorded_by,
                **each.equipment,
                **(each.result._asdict() if each.result else {}),
            }
            for each in judged
        ],
    }
