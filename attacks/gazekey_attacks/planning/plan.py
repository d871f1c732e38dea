"""A campaign, once its file is read and its sweeps are spelled out."""

import fnmatch
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, TypeAlias, get_args

from gazekey.auth.policy import LEVELS as SECURITY_LEVELS
from gazekey.auth.policy import Policy
from gazekey.common.errors import BadInputError
from gazekey.common.settings import MAX_FAILURES
from gazekey_attacks.attack import Attack
from gazekey_attacks.planning.participants import Participants
from gazekey_sim.scenario_file import Between, Share
from gazekey_sim.video.conditions import CONDITIONS

Level: TypeAlias = Literal["signal", "video", "pam"]
Goal: TypeAlias = Literal["login", "session"]
Security: TypeAlias = Literal["standard", "strict"]
Per: TypeAlias = Literal["attempt", "transaction"]
Count: TypeAlias = Annotated[int, Between(0, 10**12)]

LEVELS = get_args(Level)
MOST_TRIES = MAX_FAILURES  # in a transaction, after which the engine wants the password
STAY_SECONDS = 60.0  # an intruder who is not locked out by then has won


@dataclass(frozen=True)
class Case:
    """One attack with one set of settings, at one level."""

    species: str
    attack: Attack
    level: Level
    goal: Goal = "login"
    trials: int = 1
    tries: int = 1
    tracker: bool = False  # whether the watcher has one
    swept: str = ""  # the settings that tell it from its siblings
    sweep: Mapping[str, Any] = field(default_factory=dict, hash=False)  # the same, as the file gave them
    security: Security | None = None  # where it is not the campaign's

    @property
    def name(self) -> str:
        notes = ", ".join(
            filter(None, [self.swept, "with tracker" * (self.tracker and self.level == "video")])
        )
        return f"{self.species} ({notes})" if notes else self.species

    @property
    def label(self) -> str:
        return f"{self.name} {self.level} {self.goal}"

    @property
    def setup(self) -> str:
        """Results are pooled only within one."""
        return f"{self.level}-{self.security}" if self.security else self.level

    @property
    def digest(self) -> int:
        """Names its work."""
        return zlib.crc32(self.label.encode(errors="replace"))

    @property
    def seed(self) -> int:
        """The cases of a sweep share it, and so their rooms and dots. Adding a case changes no other's."""
        return replace(self, swept="").digest

    @property
    def needs_look(self) -> bool:
        return (self.level, self.goal) != ("signal", "session")

    @property
    def enrols_anew(self) -> bool:
        """Its condition held at the enrolment too."""
        return CONDITIONS[self.attack.condition].lasting

    @property
    def needs_faces(self) -> bool:
        at_signal = (self.level, self.goal) == ("signal", "login") and not self.attack.blind
        return at_signal or self.attack.chooses_face


@dataclass(frozen=True)
class Gate:
    name: str
    species: Annotated[tuple[str, ...], Between(1, 200)] | str = "*"
    level: Level | None = None
    goal: Goal = "login"
    settings: dict[str, Any] = field(default_factory=dict)  # of its cases; a list allows each of its values
    per: Per | None = None
    max_accepts: Count | None = None
    min_accepts: Count | None = None
    max_counted_refusals: Count | None = None
    max_rate: Share | None = None
    min_rate: Share | None = None

    def __post_init__(self) -> None:
        if {self.max_accepts, self.min_accepts, self.max_counted_refusals, self.max_rate, self.min_rate} == {
            None
        }:
            raise BadInputError(
                "it needs max_accepts, min_accepts, max_counted_refusals, max_rate or min_rate."
            )
        if self.max_rate is not None and (self.min_rate or 0) > self.max_rate:
            raise BadInputError("its min_rate is above its max_rate.")

    @property
    def patterns(self) -> tuple[str, ...]:
        return (self.species,) if isinstance(self.species, str) else self.species

    def covers(self, case: Case) -> bool:
        named = any(
            each in (case.species, case.name) or fnmatch.fnmatchcase(case.species, each)
            for each in self.patterns
        )
        return named and self.level in (None, case.level) and self.goal == case.goal and self._is_set(case)

    def _is_set(self, case: Case) -> bool:
        has = {**case.attack.settings(), **case.sweep} if self.settings else {}
        return all(
            name in has and (has[name] == wanted or (isinstance(wanted, list) and has[name] in wanted))
            for name, wanted in self.settings.items()
        )


@dataclass(frozen=True)
class Eberz:
    """The size of the repeat of Eberz et al. 2019."""

    task_seconds: Annotated[float, Between(30, 1200)] = 300.0
    window_fixations: Annotated[int, Between(1, 1000)] = 100
    attackers: Annotated[int, Between(1, 100)] = 5  # with a lamp, on each victim


@dataclass(frozen=True)
class Ma2018:
    """The size of the repeat of Ma et al. 2018. The campaign's people are its owners."""

    sequences: Annotated[int, Between(6, 1000)] = 144  # of each owner
    sequences_of_others: Annotated[int, Between(1, 100)] = 4  # of each stranger
    frames: Literal[100, 200, 300, 400, 500] = 500
    replays: Annotated[int, Between(1, 10_000)] = 16
    later: Annotated[int, Between(0, 1000)] = 16  # sequences of each owner, on other days and in other light
    absent: Annotated[int, Between(0, 10_000)] = 36  # impostors whom no SVM is fitted on
    compared: Annotated[int, Between(0, 1000)] = 4  # attempts of each kind on each owner, beside the default


@dataclass(frozen=True)
class Campaign:
    name: str
    cast: Participants
    people: int
    strangers: int
    security: Security
    cases: tuple[Case, ...]
    gates: tuple[Gate, ...] = ()
    eberz: Eberz | None = None
    ma2018: Ma2018 | None = None

    def as_met_by(self, case: Case) -> "Campaign":
        cast = replace(self.cast, condition=case.attack.condition)
        return replace(self, cast=cast, security=case.security or self.security)

    @property
    def seed(self) -> int:
        return self.cast.seed

    @property
    def policy(self) -> Policy:
        return SECURITY_LEVELS[self.security]
