"""What is written down about each attempt."""

from enum import StrEnum
from typing import NamedTuple, TypeAlias, TypedDict

from gazekey.auth.policy import STANDARD

CHECKS = ("freshness", *STANDARD.checks)


class Ending(StrEnum):
    ACCEPTED = "accepted"
    NOT_RECOGNISED = "not-recognised"
    NOT_FOLLOWED = "not-followed"
    NOT_LIVE = "not-live"
    NOT_ENROLLED = "not-enrolled"
    FACE_LOST = "face-lost"
    NO_FACE = "no-face"
    STAYED = "stayed"
    LOCKED = "locked"
    INTERRUPTED = "interrupted"  # the owner had to type the password


class Result(NamedTuple):
    """One attempt to log in, or one watched session. Higher scores are more like the owner."""

    ending: str
    seconds: float  # from the first dot to the verdict, or from sitting down to the lock
    asked_seconds: float | None = None  # until the watcher first asked for the dot or the password
    face_score: float | None = None
    freshness_score: float | None = None
    eyes_score: float | None = None
    unmet_cues: str | None = None  # of an attempt that followed the dots with the right face
    margins: dict[str, float] | None = (
        None  # of the checks that measured something; above 0 is the passing side
    )
    answers: dict[str, bool] | None = None  # whether each check passed, of those that the attempt let finish

    @property
    def accepted(self) -> bool:
        return self.ending in (Ending.ACCEPTED, Ending.STAYED)

    @property
    def past_face_check(self) -> bool:
        """APCER and BPCER count only these."""
        return self.ending not in (Ending.NOT_ENROLLED, Ending.NO_FACE, Ending.NOT_RECOGNISED)


class Row(NamedTuple):
    trial: int
    attempt: int  # within the trial, from 1
    victim: int
    attacker: int | None  # None for an artefact that shows nobody else
    conditions: dict[str, str]
    result: Result


class Line(TypedDict):
    name: str
    seconds: list[float]
    values: list[float]


Trace: TypeAlias = dict[str, list[Line]]  # by the label of each chart's axis
