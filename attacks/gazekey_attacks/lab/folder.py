"""A lab's folder: `subject-1/session.json`, and a numbered file for each try in `subject-1/SPECIES/`."""

import contextlib
import fcntl
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from gazekey.capture.fetch import invoker
from gazekey.common.errors import BadInputError
from gazekey.common.files import remove_drafts, write_atomically
from gazekey.common.inputs import read_small
from gazekey_attacks.lab.limits import MOST_ATTEMPTS
from gazekey_attacks.lab.species import ENROLMENT, require_name

FORMAT, SESSION = 1, "session.json"
SUBJECT = re.compile(r"subject-([1-9][0-9]{0,3})")
MOST_SESSION_BYTES = 100_000


@dataclass
class Subject:
    """Known only by a number."""

    folder: Path
    number: int
    planned: dict[str, int] = field(default_factory=dict)  # attempts, by species
    consents: list[str] = field(default_factory=list)  # when each was given, and how

    @classmethod
    def read(cls, lab: Path, number: int) -> "Subject":
        subject = cls(lab / f"subject-{number}", number)
        if not (path := subject.folder / SESSION).exists():
            return subject
        try:
            session = json.loads(read_small(path, MOST_SESSION_BYTES))
            if session["format"] != FORMAT:
                raise ValueError(f"its format is {session['format']!r:.20}, and this version reads {FORMAT}")
            subject.consents = list(session["consents"])
            for species, count in session["planned"].items():
                require_name(species)
                if count not in range(MOST_ATTEMPTS + 1):
                    raise ValueError(f"{species} needs a count from 0 to {MOST_ATTEMPTS}")
                subject.planned[species] = int(count)
        except (AttributeError, BadInputError, KeyError, RecursionError, TypeError, ValueError) as error:
            raise BadInputError(f"{path} is damaged: {str(error).rstrip('.')}.") from error
        return subject

    def save(self) -> None:
        make_folder(self.folder)
        session = {"format": FORMAT, "planned": self.planned, "consents": self.consents}
        write_atomically(self.folder / SESSION, json.dumps(session, indent=1).encode())
        give_away(self.folder / SESSION)

    def species(self) -> list[str]:
        """Those that are planned, and any other whose folder holds attempts."""
        found = sorted({file.parent.name for file in self.folder.glob("*/*.zip")} - {ENROLMENT})
        for name in found:
            require_name(name)
        return list(dict.fromkeys([*self.planned, *found]))

    def files(self, species: str) -> list[Path]:
        return sorted((self.folder / species).glob("[!.]*.zip"))

    def next_file(self, species: str) -> Path:
        make_folder(folder := self.folder / species)
        remove_drafts(folder)
        last = max((int(file.stem) for file in self.files(species) if file.stem.isdecimal()), default=0)
        return folder / f"{last + 1:03}.zip"


def subjects_in(lab: Path) -> list[Subject]:
    matches = (SUBJECT.fullmatch(path.name) for path in lab.iterdir() if path.is_dir())
    return [Subject.read(lab, number) for number in sorted(int(match[1]) for match in matches if match)]


def first_recording(lab: Path) -> Path | None:
    return min(lab.glob(f"subject-*/{ENROLMENT}/[!.]*.zip"), default=None)


def require_own(lab: Path) -> None:
    if lab.exists() and not subjects_in(lab) and any(lab.iterdir()):
        raise BadInputError(f"{lab} is not empty, and holds no lab session. Choose another folder.")


@contextlib.contextmanager
def locked(lab: Path) -> Iterator[None]:
    descriptor = os.open(lab, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BadInputError(f"Another `gazekey lab` is at work in {lab}.") from None
        yield
    finally:
        os.close(descriptor)


def make_folder(path: Path) -> None:
    if not path.is_dir():
        make_folder(path.parent)
        path.mkdir(0o700)
        give_away(path)


def give_away(path: Path) -> None:
    """To whoever ran sudo."""
    os.chown(path, invoker(), -1, follow_symlinks=False)
