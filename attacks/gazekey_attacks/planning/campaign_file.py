"""Reads a campaign from TOML."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

from gazekey.common.errors import BadInputError
from gazekey_attacks.planning.cases import Entry, Name, cases_of
from gazekey_attacks.planning.participants import Participants
from gazekey_attacks.planning.plan import Campaign, Case, Eberz, Gate, Ma2018, Security
from gazekey_attacks.planning.recorded import Recorded, Recordings
from gazekey_sim.lighting import Lighting
from gazekey_sim.scenario_file import Between, build, find, read_table, suggest
from gazekey_sim.tracker import Tracker
from gazekey_sim.video.webcam_model import WebcamModel

CAMPAIGNS = Path(__file__).parents[1] / "campaigns"
MOST_CASES = 2_000


@dataclass(frozen=True)
class Common:
    """The keys that a search's file has too."""

    name: Name | None = None
    seed: Annotated[int, Between(0, 2**31)] = 0
    people: Annotated[int, Between(1, 10_000)] = 10
    strangers: Annotated[int, Between(1, 100_000)] = 100
    security: Security = "standard"
    tracker: Tracker = field(default_factory=Tracker)
    lighting: Lighting = field(default_factory=Lighting)
    webcam: WebcamModel = field(default_factory=WebcamModel)
    portraits: tuple[Path, ...] = ()
    gate: tuple[Gate, ...] = ()

    def campaign(self, name: str, seed: int | None, recorded: tuple[Recorded, ...] = ()) -> Campaign:
        """Without cases so far."""
        seed = self.seed if seed is None else seed
        cast = Participants(seed, self.tracker, self.lighting, self.webcam, self.portraits, recorded)
        return Campaign(self.name or name, cast, self.people, self.strangers, self.security, (), self.gate)


@dataclass(frozen=True)
class _File(Common):
    recordings: Recordings | None = None
    attack: tuple[Entry, ...] = ()
    eberz2019: Eberz | None = None
    ma2018: Ma2018 | None = None


def read_campaign(name: str | Path, seed: int | None = None) -> Campaign:
    """`name` is a file or a built-in campaign."""
    path = find(name, CAMPAIGNS)
    if "search" in (table := read_table(path)):
        raise BadInputError(f"{path} holds a [[search]]. Run it with: gazekey campaign search")
    try:
        return _campaign(build(_File, table, folder=path.absolute().parent), path, seed)
    except BadInputError as error:
        raise BadInputError(f"{path}: {error}") from error


def _campaign(file: _File, path: Path, seed: int | None) -> Campaign:
    bare = file.campaign(path.stem, seed)
    spelled = (
        case
        for number, entry in enumerate(file.attack, 1)
        for case in cases_of(entry, f"attack[{number}]", path.absolute().parent, bare)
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
        check_gate(gate, f"gate[{number}]", cases)
    if file.eberz2019 and file.people < 3:
        raise BadInputError("eberz2019 takes at least 3 people.")
    if file.ma2018 and (cases or file.recordings):
        raise BadInputError("ma2018 goes with neither [[attack]] nor recordings.")
    if file.ma2018 and file.strangers * file.ma2018.sequences_of_others < 6:
        raise BadInputError("ma2018 takes at least 6 sequences of the strangers in all.")
    recorded = file.recordings.people() if file.recordings else ()
    if file.recordings and len(recorded) < file.people + file.strangers:
        raise BadInputError(f"people + strangers is more than the {len(recorded)} who have both recordings.")
    whole = file.campaign(path.stem, seed, recorded)
    return replace(whole, cases=tuple(cases), eberz=file.eberz2019, ma2018=file.ma2018)


def check_gate(gate: Gate, key: str, cases: Sequence[Case]) -> None:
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
