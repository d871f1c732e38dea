"""Spells an [[attack]] of a campaign file out into its cases."""

import itertools
import math
import pkgutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from gazekey.common.errors import BadInputError
from gazekey_attacks.attack import Attack, Role
from gazekey_attacks.kinds import BUILT_IN
from gazekey_attacks.planning.plan import (
    MOST_TRIES,
    Campaign,
    Case,
    Goal,
    Level,
    Security,
)
from gazekey_attacks.planning.plugin import blaming, check_fields, look_beside
from gazekey_sim.scenario_file import Between, build, suggest
from gazekey_sim.video.conditions import CONDITIONS

MOST_CASES_IN_A_SWEEP = 200
Name = Annotated[str, Between(1, 200)]
Tries = Annotated[int, Between(1, MOST_TRIES)]


@dataclass(frozen=True)
class Entry:
    kind: str
    level: Level
    trials: Annotated[int, Between(1, 10**9)]
    goal: Goal = "login"
    species: Name | None = None
    tries: Tries = 1
    tracker: bool = False
    settings: dict[str, Any] = field(default_factory=dict)
    sweep: dict[str, Annotated[tuple[Any, ...], Between(1, MOST_CASES_IN_A_SWEEP)]] = field(
        default_factory=dict
    )


@dataclass(frozen=True)
class _Engine:
    """What a sweep may set besides the attack's own settings."""

    security: Security


def cases_of(entry: Entry, key: str, folder: Path, campaign: Campaign) -> Iterator[Case]:
    kind = find_kind(entry.kind, key, folder)
    with blaming(kind.__module__, key):
        check_fields(kind, [*entry.settings, *entry.sweep])
    if twice := entry.settings.keys() & entry.sweep.keys():
        raise BadInputError(f"{key} has {min(twice)!r} in both settings and sweep.")
    if math.prod(map(len, entry.sweep.values())) > MOST_CASES_IN_A_SWEEP:
        raise BadInputError(f"{key}.sweep makes more than {MOST_CASES_IN_A_SWEEP} cases.")
    for values in itertools.product(*entry.sweep.values()):
        swept = dict(zip(entry.sweep, values, strict=True))
        settings, security = entry.settings | swept, campaign.security
        if "security" in swept and not hasattr(kind, "security"):
            security = build(_Engine, {"security": settings.pop("security")}, f"{key}.sweep").security
        with blaming(kind.__module__, key):
            attack = build(kind, settings, f"{key}.settings", folder)
            objection = attack.objection(entry.level, campaign.strangers)
        case = Case(
            entry.species or entry.kind.rpartition(":")[2].lower(),
            *(attack, entry.level, entry.goal, entry.trials, entry.tries),
            tracker=entry.tracker or (entry.level, entry.goal) == ("signal", "session"),
            swept=", ".join(f"{name}={value}" for name, value in swept.items()),
            sweep=swept,
            security=None if security == campaign.security else security,
        )
        if problem := _problem(case) or objection:
            raise BadInputError(f"{key}: {problem}")
        yield case


def find_kind(name: str, key: str, folder: Path) -> type[Attack]:
    if name in BUILT_IN:
        return BUILT_IN[name]
    if ":" not in name:
        raise BadInputError(f"{key}.kind cannot be {name!r}. {suggest(name, BUILT_IN)} Or give module:Class.")
    try:
        look_beside(name.partition(":")[0], folder)
        with blaming(name.partition(":")[0], f"{key}.kind: {name} cannot be loaded"):
            kind = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        hint = " Name the module without .py, and put it beside this file or install it."
        hint *= isinstance(error, ImportError | ValueError)
        raise BadInputError(f"{key}.kind: {name} cannot be loaded ({error}).{hint}") from error
    if not (isinstance(kind, type) and issubclass(kind, Attack)):
        raise BadInputError(f"{key}.kind: {name} does not derive from gazekey_attacks.attack.Attack.")
    return kind


def _problem(case: Case) -> str | None:
    attack, at_signal = case.attack, case.level == "signal"
    if case.goal == "session" and case.level == "pam":
        return "sessions run at signal or video level."
    if case.tracker and case.goal == "login":
        return "only a session can have a tracker."
    if attack.condition not in CONDITIONS:
        return f"there is no condition {attack.condition!r}. {suggest(attack.condition, CONDITIONS)}"
    if attack.condition != "ordinary" and (case.level, case.goal) != ("video", "login"):
        return "only a login at video level can have a condition."
    if attack.arrival != "gap" and (case.level, case.goal) != ("video", "session"):
        return "only a session at video level can have an arrival."
    needed = {"signal": at_signal and case.goal == "login", "scene": not at_signal, "eyes": case.tracker}
    if lacking := [method for method, used in needed.items() if used and not attack.defines(method)]:
        return (
            f"{type(attack).__name__} has no `{lacking[0]}` method, which a {case.level} {case.goal} needs."
        )
    # Readers of trials.csv go by these names.
    if (case.species == "genuine") != (attack.role is Role.OWNER):
        return "the enrolled person, and nobody else, has the species 'genuine'."
    if case.species.startswith(("photo", "replay")) and not (attack.blind and case.goal == "login"):
        return "species that begin with 'photo' or 'replay' are blind logins. Give it another `species`."
    return None
