"""One attempt on file: every frame, every draw and the looks, so that it can be judged again.

The file is a zip of `attempt.json` and one member of raw BGR pixels for each frame.
"""

import contextlib
import json
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from gazekey.auth.challenge.freshness import DrawKind, choose_secretly
from gazekey.auth.login import Login, Phase
from gazekey.auth.look import Look
from gazekey.auth.policy import Display, Policy
from gazekey.capture.run import run_on_camera
from gazekey.common.arrays import Array
from gazekey.common.errors import BadInputError, CameraError
from gazekey.common.face_model import FACE_MODEL
from gazekey.common.inputs import require_regular
from gazekey.common.stimulus import Area
from gazekey.sensors.camera import Camera, Frame
from gazekey.vision.crop import shrink
from gazekey.vision.observer import Observer

FORMAT, FACTS = 1, "attempt.json"
MOST_MEMBER_BYTES, MOST_READS = 8_000_000, 2_000


class AttemptRecorder:
    """Notes a login's draws, and films it until it ends or its extra method begins."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._reads: list[tuple[float, tuple[int, ...] | None]] = []
        self._draws: dict[int, list[int]] = defaultdict(list)  # by the number of choices

    def begin(
        self, login: Login, looks: Sequence[Look], display: Display, policy: Policy, *, tracker: bool
    ) -> None:
        """`login` must draw with this object's `choose`."""
        self._login = login
        self._facts = {
            "face_model": FACE_MODEL,
            "looks": [look.to_lists() for look in looks],
            "area": display.area,
            "strictness": {"alpha": policy.alpha, "face_threshold": policy.face_threshold},
            "tracker": tracker,
            "cues": False,
        }

    def filming(self, camera: Camera) -> Camera:
        self._camera = camera
        return self

    def read(self, until: float) -> Frame:
        time, image = frame = self._camera.read(until)
        if not self._login.outcome and self._login.phase is not Phase.EXTRA:
            if len(self._reads) == MOST_READS:
                raise CameraError("The attempt is too long to record.")
            if image is not None:
                self._archive.writestr(f"{len(self._reads)}.bgr", (image := shrink(image)).tobytes())
            self._reads.append((time, None if image is None else image.shape))
        return frame

    def close(self) -> None:
        told = self._login.outcome.message if self._login.outcome else ""
        facts = {"format": FORMAT, "told": told, "reads": self._reads, "draws": self._draws, **self._facts}
        self._archive.writestr(FACTS, json.dumps(facts))

    def choose(self, chances: Array, kind: DrawKind) -> int:
        self._draws[len(chances)].append(drawn := choose_secretly(chances, kind))
        return drawn


def replay(path: Path, observer: Observer) -> tuple[Login, str]:
    """The login as this version judges it, with no outcome if the file ends first; and the old verdict."""
    require_regular(path)
    try:
        with zipfile.ZipFile(path) as archive:
            facts = json.loads(_member(archive, FACTS))
            if facts["format"] != FORMAT:
                raise ValueError(f"its format is {facts['format']!r}, and this version reads {FORMAT}")
            player = _Player(archive, facts)
            looks, level = list(map(Look.from_arrays, facts["looks"])), facts["strictness"]
            policy = Policy(level["alpha"], level["face_threshold"])
            login = Login(looks, Display(Area(*facts["area"])), policy, player.choose)
            with contextlib.suppress(StopIteration):
                run_on_camera(login, player, observer, lambda event: None)
            return login, str(facts["told"])
    except (
        zipfile.BadZipFile,
        zlib.error,
        cv2.error,
        LookupError,
        TypeError,
        ValueError,
        RuntimeError,
        EOFError,
    ) as error:
        raise BadInputError(f"{path} is no attempt from `gazekey verify --record`: {error}.") from error


class _Player:
    def __init__(self, archive: zipfile.ZipFile, facts: dict[str, Any]) -> None:
        self._archive, self._reads = archive, enumerate(facts["reads"][:MOST_READS])
        self._draws = {int(choices): iter(draws) for choices, draws in dict(facts["draws"]).items()}

    def choose(self, chances: Array, kind: DrawKind) -> int:
        return int(next(self._draws.get(len(chances), iter(()))))

    def read(self, until: float) -> Frame:
        number, (time, shape) = next(self._reads)
        if shape is None:
            return Frame(float(time), None)
        return Frame(
            float(time), np.frombuffer(_member(self._archive, f"{number}.bgr"), np.uint8).reshape(shape)
        )

    def close(self) -> None:
        pass


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as member:
        if len(content := member.read(MOST_MEMBER_BYTES + 1)) > MOST_MEMBER_BYTES:
            raise ValueError(f"{name} is over {MOST_MEMBER_BYTES:,} bytes")
    return content
