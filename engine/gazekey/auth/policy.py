"""What a login must show, and what that asks of the display, the camera and the looks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Flag, auto

from gazekey.auth.challenge.freshness import ALPHA
from gazekey.auth.challenge.targets import DOTS
from gazekey.auth.evidence import Answer
from gazekey.auth.look import Look
from gazekey.common.face_model import FACE_LIMITS
from gazekey.common.outcome import Outcome, Status
from gazekey.common.stimulus import Area, DisplayKind, Dot

LIGHT_CHECKS = ("light", "prompt", "skin")
TURN_CHECKS = ("relief", "eyes")
ALL_CHECKS = (*LIGHT_CHECKS, *TURN_CHECKS, "smile")
MIN_FPS = 9.8  # simulated owners pass the light checks at 10, and few do at 7.5
STRICT_ALPHA = 1e-7  # a replay's chance in one attempt
ALL_DOTS = tuple(Dot(*place) for place in DOTS.tolist())

NO_TINT = "This display cannot show the dot and the tints, so it takes the password."
NO_COLOUR = "The camera's picture has no colour, as an infrared one's. Gaze needs a colour camera."
OUTDATED = "Your enrolment is from an older gazekey, and cannot be used. Run: gazekey enroll"


class Capability(Flag):
    DOT = auto()
    TINT = auto()
    COLOUR = auto()  # a camera's


@dataclass(frozen=True)
class Display:
    area: Area
    offers: Capability = Capability.DOT | Capability.TINT
    asks_for_key: bool = False  # nothing starts until the user has pressed one there
    dots: tuple[Dot, ...] = ALL_DOTS  # the places that it can show
    kind: DisplayKind = DisplayKind.TERMINAL


@dataclass(frozen=True)
class Policy:
    alpha: float = ALPHA
    face_threshold: float = FACE_LIMITS.standard
    checks: tuple[str, ...] = ALL_CHECKS  # every level has all; only experiments have fewer

    @property
    def needs(self) -> Capability:
        return Capability.DOT | Capability.TINT | Capability.COLOUR if self.checks else Capability.DOT

    @property
    def min_fps(self) -> float:
        return MIN_FPS if self.checks else 0

    def usable(self, looks: Sequence[Look]) -> list[Look]:
        return [look for look in looks if not look.is_outdated and (look.has_baselines or not self.checks)]

    def unsupported(self, display: Display, *, colour: bool) -> Outcome | None:
        """A check that cannot be made is never waived: an attacker would choose that path."""
        missing = self.needs & ~display.offers
        if missing & ~Capability.COLOUR:
            return Outcome(Status.NO_DISPLAY, NO_TINT)
        if missing and not colour:
            return Outcome(Status.NO_CAMERA, NO_COLOUR)
        return None

    def first_unmet(self, answers: Mapping[str, Answer | None]) -> str | None:
        """A failed check, or else one that is open, missing or not measurable."""
        unmet = [name for name in self.checks if answers.get(name) is not Answer.PASSED]
        return min(unmet, key=lambda name: answers.get(name) is not Answer.FAILED, default=None)


STANDARD = Policy()
LEVELS = {"standard": STANDARD, "strict": Policy(STRICT_ALPHA, FACE_LIMITS.strict)}
