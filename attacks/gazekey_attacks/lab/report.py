"""A lab's folder as a campaign's report, and the summary."""

import json
import shutil
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from gazekey.common.errors import BadInputError
from gazekey.common.files import write_atomically
from gazekey_attacks.lab.enrolled import Enrolled, enrolled
from gazekey_attacks.lab.folder import Subject, first_recording, give_away, make_folder, subjects_in
from gazekey_attacks.lab.judging import Judged, judge_all
from gazekey_attacks.lab.setup import Setup
from gazekey_attacks.lab.species import IMPOSTOR, presented
from gazekey_attacks.lab.summary import summary
from gazekey_attacks.planning.participants import Participants
from gazekey_attacks.planning.plan import Campaign, Case
from gazekey_attacks.reports.counts import Counts, Rate
from gazekey_attacks.reports.gates import Verdict
from gazekey_attacks.reports.report import write_report
from gazekey_attacks.reports.tables import Table
from gazekey_attacks.trial import Row, Trace
from gazekey_eval.attempts.reader import open_attempt
from gazekey_sim.lighting import Lighting
from gazekey_sim.tracker import Tracker
from gazekey_sim.video.webcam_model import WebcamModel

REPORT, SUMMARY = "report", "summary.json"
STRANGER = 0  # nothing tells impostors apart, so the intervals take them for one person


def report_on(lab: Path, *, enrol_again: bool = False) -> dict[str, Any]:
    """Writes the folder `report`, and returns what its report.json holds."""
    subjects = subjects_in(lab)
    if not subjects or (setup := Setup.in_folder(lab)) is None:
        raise BadInputError(f"{lab} holds no enrolment. Make some with: sudo gazekey lab run DIR")
    looks = {each.number: enrolled(each, again=enrol_again) for each in subjects}
    judged = judge_all(subjects, looks, setup)
    cases, people = _cases(subjects, looks), sum(each.look is not None for each in looks.values())
    nobody_simulated = Participants(0, Tracker(), Lighting(), WebcamModel())
    strangers = int(any(case.species == IMPOSTOR for case in cases))
    campaign = Campaign("lab", nobody_simulated, people, strangers, setup.security, cases)
    changed = [each for each in judged if each.verdict is not each.recorded]
    extras = {
        "simulated": setup.simulated,
        "seed": _mark_of(lab),
        "failure_to_enrol": _failure_to_enrol(looks),
        "study": [_enrolments(looks), _changes(lab, changed)],
    }
    same = Verdict(
        name="Every verdict is as recorded", passed=False, wanted="0 changed", found=f"{len(changed):,}"
    )
    make_folder(folder := lab / REPORT)
    shutil.rmtree(folder / "scores", ignore_errors=True)  # they may be of a subject who has withdrawn
    batches = [_batch(case, judged) for case in cases]
    report = write_report(folder, campaign, batches, extras, [same] if changed else [])
    write_atomically(folder / SUMMARY, json.dumps(summary(report, looks, judged), indent=1).encode(), 0o644)
    for path in folder.rglob("*"):
        give_away(path)
    return report


def _mark_of(lab: Path) -> int:
    """In place of a seed, so that `campaign compare` pairs the attempts of one folder and no others."""
    first = first_recording(lab)
    assert first is not None
    with open_attempt(first) as file:
        return zlib.crc32(str(file.times).encode())


def _cases(subjects: Sequence[Subject], looks: Mapping[int, Enrolled]) -> tuple[Case, ...]:
    trials: dict[str, int] = {}
    for subject in subjects:
        planned = subject.planned if looks[subject.number].look else {}
        for species in subject.species():
            trials[species] = trials.get(species, 0) + max(
                planned.get(species, 0), len(subject.files(species))
            )
    return tuple(
        Case(name, presented(name), "video", trials=count) for name, count in trials.items() if count
    )


def _batch(case: Case, judged: Sequence[Judged]) -> tuple[Case, list[Row], Trace | None]:
    own = [each for each in judged if each.species == case.species]
    attacker = STRANGER if case.species == IMPOSTOR else None
    rows = [
        Row(each.trial, 1, each.subject, attacker, each.equipment, each.result) for each in own if each.result
    ]
    return case, rows, next((each.trace for each in own if each.trace), None)


def _failure_to_enrol(looks: Mapping[int, Enrolled]) -> Rate | None:
    counts = Counts()
    for number, each in looks.items():
        if each.is_known:
            counts.add((number, None), each.look is None)
    return counts.rate()


def _enrolments(looks: Mapping[int, Enrolled]) -> Table:
    rows = [[str(number), each.how] for number, each in looks.items()]
    return Table(title="Subjects", note="", header=["Subject", "Enrolment"], rows=rows)


def _changes(lab: Path, changed: Sequence[Judged]) -> Table:
    rows = [[str(each.path.relative_to(lab)), each.recorded, each.verdict, each.message] for each in changed]
    note = "An attempt whose recording cannot tell what this version would do is in no rate."
    return Table(title="Not as recorded", note=note, header=["File", "Then", "Now", "Why"], rows=rows)
