"""`gazekey lab`: record people and attacks at this machine's camera, and report on them."""

from pathlib import Path

import click

from gazekey.cli.remote import default_user
from gazekey.common.output import existing_folder, json_option, report
from gazekey_attacks.lab.limits import MOST_ATTEMPTS, MOST_SUBJECTS

ATTEMPTS = 10


@click.group()
def lab() -> None:
    """Record people and attacks at your camera, and report."""


@lab.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--subject",
    type=click.IntRange(1, MOST_SUBJECTS),
    default=1,
    show_default=True,
    help="A number for each person.",
)
@click.option(
    "--genuine",
    type=click.IntRange(0, MOST_ATTEMPTS),
    help=f"The subject's own attempts.  [default: {ATTEMPTS}]",
)
@click.option(
    "--attack",
    "attacks",
    multiple=True,
    metavar="NAME",
    help="impostor, photo, replay, cutout, mask, puppet, or a name of your own. It may be repeated.",
)
@click.option(
    "--attempts", type=click.IntRange(0, MOST_ATTEMPTS), help=f"Of each --attack.  [default: {ATTEMPTS}]"
)
@click.option("--agree", is_flag=True, help="Everybody who will be filmed has agreed.")
@json_option
def run(
    folder: Path,
    subject: int,
    genuine: int | None,
    attacks: tuple[str, ...],
    attempts: int | None,
    agree: bool,
    as_json: bool,
) -> None:
    """Enrol a subject, film their attempts and then each attack, and report. Needs sudo.

    No login is affected. The same command carries on after an interruption.
    """
    from gazekey_attacks.lab.folder import Subject, locked, make_folder, require_own
    from gazekey_attacks.lab.session import Session, ask_consent, require_actors
    from gazekey_attacks.lab.species import GENUINE, require_name

    if GENUINE in attacks or (attempts is not None and not attacks):
        raise click.UsageError("--attempts counts those of each --attack. The subject's own are --genuine.")
    require_own(folder)
    person = Subject.read(folder, subject)
    for species, count in {GENUINE: genuine, **dict.fromkeys(attacks, attempts)}.items():
        require_name(species)
        person.planned[species] = person.planned.get(species, ATTEMPTS) if count is None else count
    require_actors(person)
    ask_consent(person, agree)
    make_folder(folder)
    with locked(folder):
        person.save()
        Session(person, default_user()).run()
    _report(folder, enrol_again=False, as_json=as_json)


@lab.command("report")
@click.argument("folder", metavar="DIR", type=existing_folder)
@click.option("--enroll-again", is_flag=True, help="From the videos, even if this version recorded them.")
@json_option
def report_command(folder: Path, enroll_again: bool, as_json: bool) -> None:
    """Judge a folder again with this version. Needs no sudo, engine or camera.

    Exits 1 if an attempt is missing, or its verdict is not the recorded one.
    """
    _report(folder, enroll_again, as_json)


def _report(folder: Path, enrol_again: bool, as_json: bool) -> None:
    from gazekey_attacks.lab.folder import locked
    from gazekey_attacks.lab.report import REPORT, SUMMARY, report_on
    from gazekey_attacks.reports import tables

    with locked(folder):
        facts = report_on(folder, enrol_again=enrol_again)
    lines = [
        *tables.as_lines([*facts["study"], tables.logins(facts), tables.gates(facts)]),
        *tables.caveats(facts),
        tables.provenance(facts),
        f"Report: {folder / REPORT / 'report.html'}",
        f"To send in, without pictures, templates or names: {folder / REPORT / SUMMARY}",
    ]
    report(as_json, facts, lines)
    raise click.exceptions.Exit(int(facts["passed"] is False))
