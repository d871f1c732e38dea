"""A subject's look under this version, from the enrolments that were filmed."""

from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from gazekey.auth.look import Look
from gazekey_attacks.lab.folder import Subject
from gazekey_attacks.lab.species import ENROLMENT
from gazekey_attacks.planning.participants import networks
from gazekey_eval.attempts.playback import NoVerdictError
from gazekey_eval.attempts.reader import open_attempt
from gazekey_eval.attempts.replay import enrol_again


class Enrolled(NamedTuple):
    look: Look | None
    how: str
    is_known: bool = True  # whether the videos tell if this version could enrol them


def enrolled(subject: Subject, *, again: bool = False) -> Enrolled:
    """A video from another version is enrolled anew, and with `again` any video is."""
    found = Enrolled(None, "No enrolment is on file.", is_known=False)
    for path in subject.files(ENROLMENT):
        if (found := _from_file(path, again)).look:
            break
    return found


def _from_file(path: Path, again: bool) -> Enrolled:
    with open_attempt(path) as file:
        if not file.is_enrolment:
            raise ValueError("it holds a login, and lies among the enrolments")
        recorded = None if file.has_other_face_model else next(iter(file.looks), None)
        if not (again or file.has_other_face_model or file.facts.get("gazekey") != version("gazekey")):
            return Enrolled(recorded, "Enrolled." if recorded else "Could not enrol.")
        try:
            look = enrol_again(file, networks()).look
        except NoVerdictError as reason:
            kept = "Kept the recorded look" if recorded else "Cannot be enrolled again"
            return Enrolled(recorded, f"{kept}. {reason}", is_known=recorded is not None)
        return Enrolled(look, "Enrolled again from the video." if look else "Could not enrol from the video.")
