"""Reads what to search: a TOML file, or the name of one attack."""

import typing
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

from gazekey.common.errors import BadInputError
from gazekey_attacks.attack import Attack, Role, Span
from gazekey_attacks.kinds import BUILT_IN
from gazekey_attacks.planning.campaign_file import CAMPAIGNS, Common, check_gate
from gazekey_attacks.planning.cases import Entry, Name, Tries, cases_of, find_kind
from gazekey_attacks.planning.plan import Campaign, Case
from gazekey_sim.scenario_file import Between, build, find, read_table

Range: TypeAlias = Annotated[tuple[Any, ...], Between(1, 200)] | Span

SEARCHES = CAMPAIGNS / "searches"
MOST_ROUNDS, MOST_TRIALS = 2_000, 1_000_000
ROOMS = ("ordinary", "daylight", "dim", "15-fps")  # an attacker can choose the light


@dataclass(frozen=True)
class _Entry:
    kind: str
    level: Literal["signal", "video"] = "video"
    species: Name | None = None
    tries: Tries = 1
    rounds: Annotated[int, Between(1, MOST_ROUNDS)] = 40
    trials: Annotated[int, Between(1, MOST_TRIALS)] = 3  # in each round
    confirm: Annotated[int, Between(1, MOST_TRIALS)] = 30
    settings: dict[str, Any] = field(default_factory=dict)
    ranges: dict[str, Range] = field(default_factory=dict)


@dataclass(frozen=True)
class _File(Common):
    search: Annotated[tuple[_Entry, ...], Between(1, 100)] = ()


@dataclass(frozen=True)
class Search:
    """One attack, and the ranges of its settings."""

    entry: _Entry
    ranges: Mapping[str, Range]
    whole_numbers: frozenset[str]
    key: str
    folder: Path
    campaign: Campaign

    def case(self, values: Mapping[str, Any], trials: int) -> Case:
        entry, sweep = self.entry, {name: (value,) for name, value in values.items()}
        attack = Entry(entry.kind, entry.level, trials, "login", entry.species, entry.tries)
        attack = replace(attack, settings=entry.settings, sweep=sweep)
        return next(cases_of(attack, self.key, self.folder, self.campaign))

    def extremes(self) -> list[Case]:
        """A case for each choice and each end of a span. Making them shows a bad range before any work."""
        first = {name: self._ends(name)[0] for name in self.ranges}
        return [self.case(first | {name: value}, 1) for name in self.ranges for value in self._ends(name)]

    def _ends(self, name: str) -> tuple[Any, ...]:
        if not isinstance(span := self.ranges[name], Span):
            return span
        is_whole = name in self.whole_numbers
        return tuple(int(end) if is_whole and end == int(end) else end for end in (span.low, span.high))


class Searches(NamedTuple):
    campaign: Campaign  # without cases
    each: tuple[Search, ...]


def read_searches(name: str, seed: int | None, sizes: Mapping[str, int]) -> Searches:
    """`sizes` take the place of each search's own `rounds`, `trials` or `confirm`."""
    is_attack = not Path(name).is_file() and (name in BUILT_IN or ":" in name)
    path = Path(name) if is_attack else find(name, SEARCHES)
    table = {"search": [{"kind": name}]} if is_attack else read_table(path)
    folder = Path.cwd() if is_attack else path.absolute().parent
    try:
        if "search" not in table:
            raise BadInputError("it has no [[search]].")
        file = build(_File, table, folder=folder)
        campaign = file.campaign(path.stem, seed)
        entries = (replace(entry, **sizes) for entry in file.search)  # type: ignore[arg-type]
        each = tuple(_search(entry, f"search[{n}]", folder, campaign) for n, entry in enumerate(entries, 1))
        _check([search.extremes()[0] for search in each], campaign)
    except BadInputError as error:
        raise BadInputError(f"{path}: {error}") from error
    return Searches(campaign, each)


def _search(entry: _Entry, key: str, folder: Path, campaign: Campaign) -> Search:
    kind = find_kind(entry.kind, key, folder)
    if kind.role is Role.OWNER:
        raise BadInputError(f"{key}: the owner is no attack.")
    if twice := entry.settings.keys() & entry.ranges.keys():
        raise BadInputError(f"{key} has {min(twice)!r} in both settings and ranges.")
    hints = _hints(kind)
    defaults = (
        _choices(hints) | dict(kind.search_ranges) | ({"condition": ROOMS} if entry.level == "video" else {})
    )
    ranges = {name: each for name, each in defaults.items() if name not in entry.settings} | entry.ranges
    if not ranges:
        raise BadInputError(f"{key} has no setting to search. Give it `ranges`.")
    whole_numbers = frozenset(name for name, hint in hints.items() if hint is int)
    return Search(entry, ranges, whole_numbers, key, folder, campaign)


def _hints(kind: type[Attack]) -> dict[str, Any]:
    try:
        hints = typing.get_type_hints(kind)
    except NameError:
        return {}  # building its first case says why
    return {each.name: hints[each.name] for each in fields(kind) if each.name != "arrival"}  # sessions'


def _choices(hints: Mapping[str, Any]) -> dict[str, Range]:
    return {
        name: (True, False) if hint is bool else typing.get_args(hint)
        for name, hint in hints.items()
        if hint is bool or typing.get_origin(hint) is Literal
    }


def _check(cases: list[Case], campaign: Campaign) -> None:
    names = [f"{case.species} {case.level}" for case in cases]
    if twice := [name for name in names if names.count(name) > 1]:
        raise BadInputError(f"two searches are {twice[0]!r}. Give one another `species`.")
    for number, gate in enumerate(campaign.gates, 1):
        if gate.settings or not set(gate.patterns).isdisjoint(case.name for case in cases):
            raise BadInputError(f"gate[{number}] cannot name settings, since the search chooses them.")
        check_gate(gate, f"gate[{number}]", cases)
