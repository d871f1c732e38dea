"""A tester's own eye-tracker recordings, in the place of simulated eyes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from gazekey.continuous.cuts import cut, splice
from gazekey.errors import BadInputError
from gazekey.recordings.manifest import read_manifest, select
from gazekey.recordings.read import read_recording
from gazekey.recordings.recording import Recording

SHORTEST_SECONDS = 5.0


class Recorded(NamedTuple):
    """One real person's files."""

    enrolment: tuple[Path, ...]
    later: tuple[Path, ...]


@dataclass(frozen=True)
class Recordings:
    manifest: Path
    enroll: str  # VISIT or VISIT:TASK
    probe: str

    def people(self) -> tuple[Recorded, ...]:
        """Those who have both, in the manifest's order."""
        entries = read_manifest(self.manifest)
        sides = select(entries, self.enroll), select(entries, self.probe)
        if shared := {entry.file for entry in sides[0]} & {entry.file for entry in sides[1]}:
            raise BadInputError(f"{min(shared)} would be both enrolled and probed.")
        everybody = (
            Recorded(*(tuple(entry.file for entry in side if entry.person == person) for side in sides))
            for person in dict.fromkeys(entry.person for entry in entries)
        )
        return tuple(filter(all, everybody))


def joined(files: Sequence[Path]) -> Recording:
    return splice([read_recording(file) for file in files])


def lasting(files: Sequence[Path], seconds: float) -> Recording:
    """From time 0, repeated if it is too short."""
    whole = joined(files)
    if len(whole.time) < 2 or (length := whole.time[-1] - whole.time[0]) < SHORTEST_SECONDS:
        raise BadInputError(f"{files[0]} is shorter than {SHORTEST_SECONDS:g} s, too short for a session.")
    whole = splice([whole] * math.ceil(seconds / length))
    return cut(replace(whole, time=whole.time - whole.time[0]), 0, seconds)
