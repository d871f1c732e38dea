"""`gazekey evaluate stills`."""

import csv
import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gazekey.common.errors import BadInputError
from gazekey.common.output import existing_file, json_option, new_file, refuse_to_overwrite, report
from gazekey.common.text import as_cell

if TYPE_CHECKING:
    from gazekey_eval.measures.stills import Attempt

MAX_ATTEMPTS = 1_000_000  # about an hour


@click.command()
@click.argument("targets", type=existing_file)
@click.option("--attempts", "attempts_file", type=new_file, metavar="FILE", help="Write one row an attempt.")
@click.option(
    "--repeats", type=click.IntRange(1, 1000), default=10, show_default=True, help="For each pair of visits."
)
@click.option("--seed", type=click.IntRange(0), default=0)
@json_option
def stills(targets: Path, attempts_file: Path | None, repeats: int, seed: int, as_json: bool) -> None:
    """Enrol on each visit's stills, and log in with every other visit's.

    TARGETS has the columns person,visit,order,file,target_x,target_y,width_mm,height_mm.
    """
    from tqdm import tqdm

    from gazekey.common.inputs import require_regular
    from gazekey.models.catalogue import default_folder
    from gazekey.models.networks import Networks
    from gazekey_eval.measures.stills import attempts, enrol, measure
    from gazekey_eval.readers.targets import read_targets

    visits = read_targets(targets)
    if not 0 < (planned := len(visits) * (len(visits) - 1) * repeats) <= MAX_ATTEMPTS:
        raise BadInputError(
            f"{len(visits)} visits make {planned:,} attempts. It takes 1 to {MAX_ATTEMPTS:,}."
        )
    files = [still.file for visit in visits for still in visit.stills]
    for file in files:
        require_regular(file)
    if attempts_file:
        refuse_to_overwrite(attempts_file, [targets, *files])
    networks = Networks(default_folder())
    measured = [measure(networks, visit) for visit in tqdm(visits, "Measuring", disable=None, leave=False)]
    enrolments, made = [], list["Attempt"]()
    for number, each in enumerate(tqdm(measured, "Logging in", disable=None, leave=False)):
        enrolled = enrol(each)
        about = {"person": each.visit.person, "visit": each.visit.name, "quality": enrolled.quality}
        enrolments.append(about | {"information": round(enrolled.information, 2), "advice": enrolled.advice})
        made += attempts(each, enrolled.look, measured, repeats, [seed, number])
    if attempts_file:
        _write(attempts_file, made)
    facts = _facts(made) | {"enrolments": enrolments}
    report(as_json, facts, list(_lines(facts)))


def _write(path: Path, made: Sequence["Attempt"]) -> None:
    from gazekey_eval.measures.drafts import drafted
    from gazekey_eval.measures.stills import Attempt

    with drafted(path) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(Attempt._fields)
        writer.writerows((*map(as_cell, each[:4]), int(each.accepted), each.jumps) for each in made)


def _facts(made: Sequence["Attempt"]) -> dict[str, Any]:
    own = [each for each in made if each.owner == each.sitter]
    by_owner: dict[str, list[Attempt]] = {}
    for each in own:
        by_owner.setdefault(each.owner, []).append(each)
    return {
        "owners": {owner: _tally(theirs) for owner, theirs in by_owner.items()},
        "all_owners": _tally(own),
        "strangers": _tally([each for each in made if each.owner != each.sitter]),
    }


def _tally(made: Sequence["Attempt"]) -> dict[str, Any]:
    jumps = [each.jumps for each in made if each.accepted]
    return {
        "attempts": len(made),
        "accepted": len(jumps),
        "median_jumps": statistics.median(jumps) if jumps else None,
    }


def _lines(facts: dict[str, Any]) -> Iterator[str]:
    owners = {f"Owner {owner}": tally for owner, tally in facts["owners"].items()}
    for who, tally in (owners | {"All owners": facts["all_owners"], "Strangers": facts["strangers"]}).items():
        jumps = f", in a median of {tally['median_jumps']:g} jumps" if tally["accepted"] else ""
        yield f"{who}: {tally['accepted']:,} of {tally['attempts']:,} attempts pass{jumps}"
    qualities = [each["quality"] for each in facts["enrolments"]]
    yield "Enrolments: " + ", ".join(
        f"{qualities.count(name)} {name}" for name in ("good", "usable", "refused")
    )
    for each in facts["enrolments"]:
        if each["quality"] == "refused":
            yield "  Visit {visit} of {person} was refused. {advice}".format_map(each)
    yield "Attempts reuse the stills, so they are not independent. The liveness checks were not run."
