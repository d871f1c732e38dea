"""A tester's own eye-tracker recordings, in the place of simulated eyes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, NamedTuple, TypeAlias

from gazekey.common.errors import BadInputError
from gazekey.recordings.cuts import cut, splice
from gazekey.recordings.geometry import DISTANCE_MM, SIDE_MM, SIDE_PX, Screen
from gazekey.recordings.recording import Recording
from gazekey_eval.readers.manifest import files_by_person, read_manifest, require_files, select, shared_files
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.read import read_recording
from gazekey_sim.scenario_file import Between

Millimetres: TypeAlias = Annotated[float, Between(*SIDE_MM)]
Pixels: TypeAlias = Annotated[float, Between(*SIDE_PX)]

SHORTEST_SECONDS = 5.0


@dataclass(frozen=True)
class Files:
    paths: tuple[Path, ...]
    options: ReadOptions = field(hash=False)

    def __iter__(self) -> Iterator[Path]:
        return iter(self.paths)


class Recorded(NamedTuple):
    """One real person's files."""

    name: str
    enrolment: Files
    later: Files


@dataclass(frozen=True)
class Recordings:
    manifest: Path
    enroll: str  # VISIT or VISIT:TASK
    probe: str
    # As the options of `gazekey inspect`.
    screen_mm: tuple[Millimetres, Millimetres] | None = None
    screen_px: tuple[Pixels, Pixels] | None = None
    distance_mm: Annotated[float, Between(*DISTANCE_MM)] | None = None
    column: dict[str, str] = field(default_factory=dict)
    missing: tuple[float, ...] = ()

    def people(self) -> tuple[Recorded, ...]:
        """Those who have both, in the manifest's order."""
        entries = read_manifest(self.manifest)
        enrolled, probed = select(entries, self.enroll), select(entries, self.probe)
        if shared := shared_files(enrolled, probed):
            raise BadInputError(f"{min(shared)} would be both enrolled and probed.")
        first, later = files_by_person(enrolled), files_by_person(probed)
        both = [person for person in files_by_person(entries) if person in first and person in later]
        require_files(each for each in (*enrolled, *probed) if each.person in first and each.person in later)
        screen = Screen(self.screen_mm, self.screen_px, self.distance_mm)
        options = ReadOptions(screen, self.column, self.missing)
        return tuple(
            Recorded(one, *(Files((*side[one],), options) for side in (first, later))) for one in both
        )


def joined(files: Files) -> Recording:
    return splice([read_recording(file, files.options) for file in files])


def lasting(files: Files, seconds: float) -> Recording:
    """From time 0, repeated if it is too short."""
    whole = joined(files)
    if len(whole.time) < 2 or (length := whole.time[-1] - whole.time[0]) < SHORTEST_SECONDS:
        raise BadInputError(
            f"{files.paths[0]} is shorter than {SHORTEST_SECONDS:g} s, too short for a session."
        )
    whole = splice([whole] * math.ceil(seconds / length))
    return cut(replace(whole, time=whole.time - whole.time[0]), 0, seconds)
