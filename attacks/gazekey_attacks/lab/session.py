"""Walks one subject through consent, enrolment and attempts. Whatever is on file is not done again."""

import os
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import entry_points
from pathlib import Path

import click

from gazekey.auth.look import Look
from gazekey.capture.fetch import fetch
from gazekey.cli.daily import BRIEFING
from gazekey.common.errors import BadInputError, GazekeyError
from gazekey.common.outcome import Status
from gazekey.common.text import printable
from gazekey_attacks.lab.enrolled import enrolled
from gazekey_attacks.lab.filming import film
from gazekey_attacks.lab.folder import Subject
from gazekey_attacks.lab.setup import Setup
from gazekey_attacks.lab.species import ENROLMENT, GENUINE, presented
from gazekey_eval.attempts.reader import open_attempt
from gazekey_sim.sandbox import seating

ENROLMENT_TRIES = 3
ADVICE_TO_ENROL = re.compile(r" [^.?]*run: gazekey enroll.*")  # that would change the real looks
CONSENT = """\
This saves video of subject {number}, and of anybody else before the camera, with a face template,
unencrypted, in {folder}. Whoever gets that folder can study both. Nothing is sent anywhere.
The screen will change colour about four times a second: do not take part if flashing light can harm you.
Ctrl-C stops at any time. To withdraw, delete the folder."""
NEW, AGAIN = (
    "Does everybody who will be filmed agree?",
    "Is it the same subject as before, and does everybody agree?",
)


def ask_consent(subject: Subject, agreed: bool) -> None:
    if not agreed:
        _say(*CONSENT.format(number=subject.number, folder=printable(str(subject.folder))).splitlines())
        click.confirm(AGAIN if subject.files(ENROLMENT) else NEW, abort=True, err=True)
    how = "by --agree" if agreed else "at the prompt"
    subject.consents.append(f"{datetime.now(UTC).isoformat(timespec='seconds')} {how}")


def require_actors(subject: Subject) -> None:
    """In the sandbox the owner would otherwise sit in for an attack, and pass for a break-in."""
    actors = entry_points(group="gazekey.actors").names
    for species, count in subject.planned.items():
        if seating.VARIABLE in os.environ and count and species not in actors:
            raise BadInputError(f"The sandbox has no actor {species!r}. It has: {', '.join(sorted(actors))}.")


@dataclass(frozen=True)
class Session:
    subject: Subject
    user: str  # who is logged in at this screen

    def run(self) -> None:
        if (look := enrolled(self.subject).look or self._enrol()) is None:
            _say(f"Subject {self.subject.number} could not enrol. The same command tries again.")
            return
        for species, planned in self.subject.planned.items():
            if (done := len(self.subject.files(species))) < planned:
                _say("", f"{species}: {presented(species).instruction}")
            for number in range(done + 1, planned + 1):
                _get_ready(species, f"{species}, attempt {number} of {planned}")
                self._record(species, look)

    def _enrol(self) -> Look | None:
        _say("", *BRIEFING.splitlines())
        for number in range(1, ENROLMENT_TRIES + 1):
            _get_ready(GENUINE, f"Enrolment, try {number} of {ENROLMENT_TRIES}")
            if looks := self._record(ENROLMENT, None):
                return looks[0]
        return None

    def _record(self, species: str, look: Look | None) -> list[Look]:
        """Returns the file's looks. The result is told only once it is saved, so that none is picked out."""
        outcome = film(self.user, look)
        if outcome.status is not Status.OK:
            raise GazekeyError(f"{outcome.message} The same command carries on from here.")
        if setup := Setup.in_folder(self.subject.folder.parent):
            setup.require(outcome.details, "The engine")
        _say("  Saving...")
        fetch(Path(str(outcome.details["file"])), path := self.subject.next_file(species))
        with open_attempt(path) as file:
            _say(f"  {ADVICE_TO_ENROL.sub('', file.told)}")
            return file.looks


def _get_ready(actor: str, what: str) -> None:
    if path := os.environ.get(seating.VARIABLE):
        _say(what)
        seating.ask_to_seat(path, actor)
    else:
        click.prompt(what, "", prompt_suffix=". Press Enter to start.", show_default=False, err=True)


def _say(*lines: str) -> None:
    click.echo("\n".join(map(printable, lines)), err=True)
