"""Every enrolled person against every probe, with the engine's face check."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tqdm import tqdm

from gazekey.auth.identity import face_distance
from gazekey.common.arrays import Array
from gazekey.common.face_model import FACE_LIMITS
from gazekey.common.sample import Need
from gazekey.models.networks import Networks
from gazekey.vision.observer import Observer
from gazekey_eval.measures.scores import Comparison
from gazekey_eval.readers.manifest import Entry
from gazekey_eval.readers.video import read_frames

NO_FACE_DISTANCE = 2.0  # beyond any two faces
VIDEO_STRIDE, VIDEO_FACES = 12, 15  # about as a login samples


@dataclass(frozen=True)
class Result:
    comparisons: list[Comparison]
    faceless: list[Path]


def evaluate_faces(networks: Networks, enrolments: Sequence[Entry], probes: Sequence[Entry]) -> Result:
    """A file without a face matches nobody. The score is minus the distance."""
    files = list(dict.fromkeys(entry.file for entry in [*enrolments, *probes]))
    faces = {
        file: _embeddings(networks, file) for file in tqdm(files, unit=" files", disable=None, leave=False)
    }
    enrolled = defaultdict[str, list[Array]](list)
    for entry in enrolments:
        enrolled[entry.person] += faces[entry.file]
    comparisons = []
    for (person, poses), probe in itertools.product(enrolled.items(), probes):
        distances = [face_distance(np.array(poses), face) for face in faces[probe.file] if poses]
        distance = float(np.median(distances or NO_FACE_DISTANCE))
        key = f"{probe.person}/{probe.visit}/{probe.file.name}"
        comparisons.append(Comparison(person, probe.person, key, -distance, distance <= FACE_LIMITS.standard))
    return Result(comparisons, [file for file in files if not faces[file]])


def _embeddings(networks: Networks, file: Path) -> list[Array]:
    """A frame without a face passes its turn to the next: an infrared camera lights every other one."""
    observer, faces, due = Observer(networks), [], 0
    for number, (time, image) in enumerate(itertools.islice(read_frames(file), VIDEO_STRIDE * VIDEO_FACES)):
        if number >= due and (face := observer.observe(image, time, Need.FACE).embedding) is not None:
            faces.append(face)
            due = number + VIDEO_STRIDE
    return faces
