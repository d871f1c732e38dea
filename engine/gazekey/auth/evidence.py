"""What a login has found out. Those who gather it make no outcome: only `verdict.decide` does."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum, auto


class Answer(Enum):
    """Of one question. None stands for one that is still open."""

    PASSED = auto()
    FAILED = auto()
    NOT_MEASURABLE = auto()  # refuses too, with other advice


class Reason(StrEnum):
    """Why an attempt was refused."""

    FACE_LOST = "face-lost"
    FACE_UNCLEAR = "face-unclear"
    NOT_RECOGNISED = "not-recognised"
    NOT_FOLLOWED = "not-followed"
    NOT_LIVE = "not-live"
    UNFINISHED = "unfinished"


@dataclass(frozen=True)
class Evidence:
    one_track: bool  # the face was never lost, so it cannot have been exchanged
    face: Answer | None
    freshness: Answer | None  # by the camera, and by the tracker if one is set
    checks: Mapping[str, Answer | None]  # the liveness checks, by name
    objection: Reason | None = None  # an extra method's
