"""Writes one login or enrolment to a file: every frame, draw and stimulus, so that it can be judged again.

The file is a zip of `attempt.json` and one member for each frame, just as the camera gave it. The engine
writes raw BGR as `N.bgr`, which costs the login no time. `capture.fetch` turns each into a lossless `N.webp`.
"""

import json
import zipfile
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeAlias

from gazekey.auth.challenge.freshness import Chooser, DrawKind, choose_secretly
from gazekey.auth.enrolment import Enrolment
from gazekey.auth.login import Login, Phase
from gazekey.auth.look import Look
from gazekey.auth.policy import ALL_DOTS, Display, Policy
from gazekey.auth.procedure import Event, Notice
from gazekey.auth.tints import TintShown
from gazekey.common.arrays import Array, Image
from gazekey.common.errors import CameraError, RefusedError
from gazekey.common.face_model import FACE_MODEL
from gazekey.common.outcome import Outcome, Status
from gazekey.common.stimulus import Dot, Guide, Hint, Progress, Smile
from gazekey.sensors.camera import Camera, Frame

FORMAT, FACTS = 1, "attempt.json"
MOST_READS = 4_000  # frames and deadlines: the longest enrolment, at 90 frames a second
MOST_FRAME_BYTES = 4096 * 2160 * 3
MOST_VIDEO_BYTES = 6_000_000_000  # raw: an enrolment at 1920x1080
MOST_WAITING_BYTES = 150_000_000  # for the disk: 5 s at 640x480

Shown: TypeAlias = list[str | float]  # a stimulus's kind, and then its values


def as_shown(event: Event) -> Shown | None:
    if isinstance(event, Guide):
        return ["guide", *event]
    if isinstance(event, Notice | Smile | Progress):  # the last two only report what the frames hold
        return None
    if isinstance(event, Hint):
        return ["hint", event.name]
    return ["dot" if isinstance(event, Dot) else "tint", *event]


class AttemptRecorder:
    """Notes a procedure's draws and stimuli, and films it until it ends or its extra method begins."""

    def __init__(self, archive: zipfile.ZipFile, choose: Chooser = choose_secretly) -> None:
        self.facts: dict[str, Any] = {"format": FORMAT, "face_model": FACE_MODEL, "cues": False}
        self._archive, self._choose = archive, choose
        self._frames = _FrameWriter(archive)
        self._reads: list[tuple[float, tuple[int, ...] | None]] = []
        self._began: int | None = None  # the read that ended the wait for a face
        self._shown: list[Shown] = []  # each after the number of its read
        self._tint_times: list[Shown] = []  # likewise
        self._draws: dict[str, list[int]] = defaultdict(list)
        self._choices: dict[str, list[int]] = defaultdict(list)  # how many there were, at each draw

    def begin(
        self, login: Login, looks: Sequence[Look], display: Display, policy: Policy, *, tracker: bool
    ) -> None:
        """`login` must draw with this object's `choose`."""
        self._procedure: Login | Enrolment = login
        self.facts |= {
            "looks": [look.to_lists() for look in looks],
            "area": display.area,
            "display": display.kind,
            "strictness": {"alpha": policy.alpha, "face_threshold": policy.face_threshold},
            "tracker": tracker,
        }
        if display.dots != ALL_DOTS:
            self.facts["dots"] = display.dots

    def begin_enrolment(self, enrolment: Enrolment, display: Display) -> None:
        self._procedure = enrolment
        self.facts |= {"enrolment": True, "looks": [], "area": display.area, "display": display.kind}

    def filming(self, camera: Camera) -> Camera:
        self._camera = camera
        return self

    def read(self, until: float) -> Frame:
        self._note_tint_times()
        time, image = frame = self._camera.read(until)
        if self._began is None and self._procedure.wait.face:
            self._began = len(self._reads) - 1
        if not self._is_in_extra_method():
            if len(self._reads) == MOST_READS:
                raise CameraError("The attempt is too long to record.")
            if image is not None:
                self._frames.add(f"{len(self._reads)}.bgr", image)
            self._reads.append((time, None if image is None else image.shape))
        return frame

    def close(self) -> None:
        self._camera.close()

    def noting(self, emit: Callable[[Event], None]) -> Callable[[Event], None]:
        def note(event: Event) -> None:
            emit(event)
            if (shown := as_shown(event)) and not self._is_in_extra_method():
                self._shown.append([len(self._reads) - 1, *shown])

        return note

    def choose(self, chances: Array, kind: DrawKind) -> int:
        self._draws[kind].append(drawn := self._choose(chances, kind))
        self._choices[kind].append(len(chances))
        return drawn

    def finish(self) -> None:
        self._frames.finish()
        self._note_tint_times()
        outcome = self._procedure.outcome or Outcome(Status.CANCELLED, "")
        facts = self.facts | {
            "told": outcome.message,
            "status": outcome.status,
            "extra_method": self._is_in_extra_method(),
            "reads": self._reads,
            "began": self._began,
            "smile": True,  # it was asked for
            "shown": self._shown,
            "tint_times": self._tint_times,
            "draws": self._draws,
            "choices": self._choices,
        }
        if isinstance(self._procedure, Enrolment) and self._procedure.look:
            facts["looks"] = [self._procedure.look.to_lists()]
        self._archive.writestr(FACTS, json.dumps(facts))

    def abandon(self) -> None:
        self._frames.abandon()

    def _note_tint_times(self) -> None:
        for report in self._procedure.tints.heard[len(self._tint_times) :]:
            kind = "shown" if isinstance(report, TintShown) else "sent"
            self._tint_times.append([len(self._reads) - 1, kind, *report])

    def _is_in_extra_method(self) -> bool:
        return isinstance(self._procedure, Login) and self._procedure.phase is Phase.EXTRA


class _FrameWriter:
    """Writes in a thread of its own, so that a slow disk cannot make a frame or a tint late."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self._thread = archive, ThreadPoolExecutor(1)
        self._waiting = deque[Future[None]]()
        self._bytes = 0

    def add(self, name: str, image: Image) -> None:
        while self._waiting and self._waiting[0].done():
            self._collect()
        self._bytes += image.nbytes
        if image.nbytes > MOST_FRAME_BYTES or self._bytes > MOST_VIDEO_BYTES:
            raise CameraError("The camera's frames are too large to record.")
        if len(self._waiting) * image.nbytes > MOST_WAITING_BYTES:
            raise RefusedError("The disk is too slow to record on.", Status.ERROR)
        self._waiting.append(self._thread.submit(self._archive.writestr, name, image.tobytes()))

    def finish(self) -> None:
        self._thread.shutdown()
        while self._waiting:
            self._collect()

    def abandon(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _collect(self) -> None:
        try:
            self._waiting.popleft().result()
        except OSError as error:
            raise RefusedError(f"The recording cannot be saved: {error.strerror}.", Status.ERROR) from error
