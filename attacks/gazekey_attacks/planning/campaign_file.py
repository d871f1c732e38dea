"""Reads a campaign from TOML."""

import itertools
import math
import pkgutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from gazekey.auth.admission import Limits
from gazekey.common.errors import BadInputError
from gazekey_attacks.attack import Attack, Role
from gazekey_attacks.kinds import BUILT_IN
from gazekey_attacks.planning.participants import Participants
from gazekey_attacks.planning.plan import Campaign, Case, Eberz, Gate, Goal, Level, Ma2018, Security
from gazekey_attacks.planning.plugin import blaming, check_fields, look_beside
from gazekey_attacks.planning.recorded import Recordings
from gazekey_sim.lighting import Lighting
from gazekey_sim.scenario_file import Between, build, find, read_table, suggest
from gazekey_sim.tracker import Tracker
from gazekey_sim.video.conditions import CONDITIONS
from gazekey_sim.video.webcam import WebcamModel

CAMPAIGNS = Path(__file__).parents[1] / "campaigns"
MOST_CASES, MOST_CASES_IN_A_SWEEP = 2_000, 200
Name = Annotated[str, Between(1, 200)]


@dataclass(frozen=True)
class _Entry:
    kind: str
    level: Level
    trials: Annotated[int, Between(1, 10**9)]
    goal: Goal = "login"
    species: Name | None = None
    tries: Annotated[int, Between(1, Limits.max_failures)] = 1
    tracker: bool = False
    settings: dict[str, Any] = field(default_factory=dict)
    sweep: dict[str, Annotated[tuple[Any, ...], Between(1, MOST_CASES_IN_A_SWEEP)]] = field(
        default_factory=dict
    )


@dataclass(frozen=True)
class _Engine:
    """What a sweep may set besides the attack's own settings."""

    security: Security


@dataclass(frozen=True)
class _File:
    name: Name | None = None
    seed: Annotated[int, Between(0, 2**31)] = 0
    people: Annotated[int, Between(1, 10_000)] = 10
    strangers: Annotated[int, Between(1, 100_000)] = 100
    security: Security = "standard"
    tracker: Tracker = field(default_factory=Tracker)
    lighting: Lighting = field(default_factory=Lighting)
    webcam: WebcamModel = field(default_factory=WebcamModel)
    portraits: tuple[Path, ...] = ()
    recordings: Recordings | None = None
    attack: tuple[_Entry, ...] = ()
    gate: tuple[Gate, ...] = ()
    eberz2019: Eberz | None = None
    ma2018: Ma2018 | None = None


def read_campaign(name: str | Path, seed: int | None = None) -> Campaign:
    """`name` is a file or a built-in campaign."""
    path = find(name, CAMPAIGNS)
    table = read_table(path)
    try:
        return _campaign(build(_File, table, folder=path.absolute().parent), path, seed)
    except BadInputError as error:
        raise BadInputError(f"{path}: {error}") from error


def _campaign(file: _File, path: Path, seed: int | None) -> Campaign:
    spelled = (
        case
        for number, entry in enumerate(file.attack, 1)
        for case in _cases(entry, f"attack[{number}]", path.absolute().parent, file)
    )
    if len(cases := list(itertools.islice(spelled, MOST_CASES + 1))) > MOST_CASES:
        raise BadInputError(f"it makes over {MOST_CASES:,} cases.")
    if not cases and not file.eberz2019 and not file.ma2018:
        raise BadInputError("it has no [[attack]].")
    first: dict[int, Case] = {}
    for case in cases:
        if first.setdefault(case.digest, case) is not case:
            raise BadInputError(f"two cases are {case.label!r}. Give one another `species`.")
    for number, gate in enumerate(file.gate, 1):
        _check_gate(gate, f"gate[{number}]", cases)
    if file.eberz2019 and file.people < 3:
        raise BadInputError("eberz2019 takes at least 3 people.")
    if file.ma2018 and (cases or file.recordings):
        raise BadInputError("ma2018 goes with neither [[attack]] nor recordings.")
    if file.ma2018 and file.strangers * file.ma2018.sequences_of_others < 6:
        raise BadInputError("ma2018 takes at least 6 sequences of the strangers in all.")
    seed = file.seed if seed is None else seed
    recorded = file.recordings.people() if file.recordings else ()
    if file.recordings and len(recorded) < file.people + file.strangers:
        raise BadInputError(f"people + strangers is more than the {len(recorded)} who have both recordings.")
    return Campaign(
        name=file.name or path.stem,
        cast=Participants(seed, file.tracker, file.lighting, file.webcam, file.portraits, recorded),
        people=file.people,
        strangers=file.strangers,
        security=file.security,
        cases=tuple(cases),
        gates=file.gate,
        eberz=file.eberz2019,
        ma2018=file.ma2018,
    )


def _check_gate(gate: Gate, key: str, cases: Sequence[Case]) -> None:
    """Each pattern and value must match, or a mistyped one would leave its attack unchecked."""
    for pattern in gate.patterns:
        if not any(map(replace(gate, species=pattern, settings={}).covers, cases)):
            wanted = " ".join(filter(None, [pattern, gate.level, gate.goal]))
            hint = suggest(wanted, {f"{case.species} {case.level} {case.goal}" for case in cases})
            raise BadInputError(f"{key} covers no case {wanted!r}: check its species, level and goal. {hint}")
        if not any(map(replace(gate, species=pattern).covers, cases)):
            raise BadInputError(f"{key} covers no case {pattern!r} with the settings {gate.settings!r:.200}.")
    for name, wanted in gate.settings.items():
        if isinstance(wanted, list) and not any(case.attack.settings().get(name) == wanted for case in cases):
            for value in wanted:
                if not any(map(replace(gate, settings=gate.settings | {name: value}).covers, cases)):
                    raise BadInputError(f"{key} covers no case with {name} = {value!r:.60}.")


def _cases(entry: _Entry, key: str, folder: Path, file: _File) -> Iterator[Case]:
    kind = _find_kind(entry.kind, key, folder)
    with blaming(kind.__module__, key):
        check_fields(kind, [*entry.settings, *entry.sweep])
    if twice := entry.settings.keys() & entry.sweep.keys():
        raise BadInputError(f"{key} has {min(twice)!r} in both settings and sweep.")
    if math.prod(map(len, entry.sweep.values())) > MOST_CASES_IN_A_SWEEP:
        raise BadInputError(f"{key}.sweep makes more than {MOST_CASES_IN_A_SWEEP} cases.")
    for values in itertools.product(*entry.sweep.values()):
        swept = dict(zip(entry.sweep, values, strict=True))
        settings, security = entry.settings | swept, file.security
        if "security" in swept and not hasattr(kind, "security"):
            security = build(_Engine, {"security": settings.pop("security")}, f"{key}.sweep").security
        with blaming(kind.__module__, key):
            attack = build(kind, settings, f"{key}.settings", folder)
            objection = attack.objection(entry.level, file.strangers)
        case = Case(
            entry.species or entry.kind.rpartition(":")[2].lower(),
            *(attack, entry.level, entry.goal, entry.trials, entry.tries),
            tracker=entry.tracker or (entry.level, entry.goal) == ("signal", "session"),
            swept=", ".join(f"{name}={value}" for name, value in swept.items()),
            sweep=swept,
            security=None if security == file.security else security,
        )
        if problem := _problem(case) or objection:
            raise BadInputError(f"{key}: {problem}")
        yield case


def _find_kind(name: str, key: str, folder: Path) -> type[Attack]:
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
