"""Writes a scenario's recordings, clips and manifests."""

import csv
import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from gazekey.common.errors import BadInputError
from gazekey.recordings.write import write_recording
from gazekey_eval.measures.drafts import drafted
from gazekey_eval.readers.manifest import COLUMNS
from gazekey_sim.simulate.scenario import Scenario
from gazekey_sim.video.clip import faces_for, write_clip
from gazekey_sim.world import Stint, World, joined, working_day

BLOCKS_A_FILE = 60  # ten minutes at most, so that memory stays flat


class Produced(NamedTuple):
    manifest: Path
    videos: Path | None
    files: int


def produce(scenario: Scenario, out: Path) -> Produced:
    manifest, videos, stints_file = tables = [
        out / f"{name}.csv" for name in ("manifest", "videos", "stints")
    ]
    for table in filter(Path.exists, tables):
        raise BadInputError(f"{table} exists already. Choose another folder, or delete this one.")
    face_of = faces_for(scenario.video.portraits if scenario.video else (), scenario.first_person)
    out.mkdir(parents=True, exist_ok=True)
    people = range(scenario.first_person, scenario.first_person + scenario.people)
    visits = list(itertools.product(people, range(scenario.days), range(scenario.sittings)))
    recordings, clips, truth = (list[Sequence[object]]() for _ in range(3))
    for person, day, sitting in tqdm(visits, unit=" sittings", disable=None, leave=False):
        visit, seed = f"d{day + 1}s{sitting + 1}", [scenario.seed, person, day, sitting]
        for number, task in enumerate(scenario.tasks):
            stints = _stints(scenario, task, person, day, sitting)
            world = World(stints, scenario.lighting, scenario.tracker, [*seed, number])
            recordings += [
                (person, visit, task, file) for file in _write(world, out, f"{person}_{visit}_{task}")
            ]
            starts = itertools.accumulate((stint.seconds for stint in stints), initial=0.0)
            for start, stint in zip(starts, stints, strict=False):
                seated = (stint.traits.face, stint.task) if stint.traits else ("", "")
                truth.append((person, visit, task, start, stint.seconds, *seated))
        if scenario.video:
            clip = out / f"{person}_{visit}_webcam.avi"
            write_clip(clip, scenario.video, scenario.traits(person, day, sitting), face_of(person), seed)
            clips.append((person, visit, "webcam", clip.name))
    _table(stints_file, (*COLUMNS[:3], "start_s", "seconds", "seated", "doing"), truth)
    listed = _table(videos, COLUMNS, clips) if clips else None
    return Produced(_table(manifest, COLUMNS, recordings), listed, len(recordings) + len(clips))


def _stints(scenario: Scenario, task: str, person: int, day: int, sitting: int) -> list[Stint]:
    def spell(seated: int, seconds: float) -> list[Stint]:
        traits = scenario.traits(seated, day, sitting)
        if task != "work":
            return [Stint(traits, task, seconds)]
        rng = np.random.default_rng([scenario.seed, seated, day, sitting])
        return working_day(traits, rng, seconds / 3600)

    if not (day and scenario.takeover_seconds):
        return spell(person, scenario.seconds)
    stranger = person + scenario.people
    return spell(person, scenario.takeover_seconds) + spell(
        stranger, scenario.seconds - scenario.takeover_seconds
    )


def _write(world: World, out: Path, stem: str) -> Iterator[str]:
    blocks = world.stream()
    for part in itertools.count(1):
        if not (batch := list(itertools.islice(blocks, BLOCKS_A_FILE))):
            return
        name = f"{stem}.csv.gz" if part == 1 else f"{stem}_{part:03}.csv.gz"
        write_recording(out / name, joined(batch))
        yield name


def _table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Path:
    with drafted(path) as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])
    return path
