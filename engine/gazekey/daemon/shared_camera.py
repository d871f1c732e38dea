"""The camera and the models, which serve one request at a time."""

import asyncio
import contextlib
import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias, TypeVar

from dbus_fast.aio import MessageBus

from gazekey.auth.framing import KEY_SECONDS, Framing
from gazekey.auth.procedure import Event, Notice, Procedure
from gazekey.auth.tints import TintShown
from gazekey.bus.logind import is_lid_closed
from gazekey.bus.server import Call
from gazekey.capture.attempt_file import AttemptRecorder
from gazekey.capture.extra_method import MakeObserver
from gazekey.capture.run import run_on_camera
from gazekey.common.arrays import Array, Image
from gazekey.common.errors import CameraError, RefusedError
from gazekey.common.outcome import Outcome, Status
from gazekey.common.settings import Settings
from gazekey.common.stimulus import Hint, Tint
from gazekey.daemon.loaded_models import LoadedModels
from gazekey.daemon.previews import Previews
from gazekey.daemon.slow_stream import SlowStream
from gazekey.daemon.tint_times import TintTimes
from gazekey.sensors.camera import Camera, Frame
from gazekey.sensors.choose import find_cameras, open_camera, open_tracker
from gazekey.sensors.controls import restore_controls
from gazekey.sensors.tracker import Tracker
from gazekey.vision.observer import Observer

MAX_SECONDS = 110  # by this machine's clock, in case the camera's own stands still
MA2018_MAX_SECONDS = 280
QUEUE_SECONDS = 2  # enough to wait out a watcher's frame, and not another login
LOOK_UP_SECONDS = 5  # between a watch's searches for the best camera
IN_USE = "The camera is serving another request."

T = TypeVar("T")
ReadFrame: TypeAlias = Callable[[], tuple[Image, float]]
GazeSink: TypeAlias = Callable[[Array, Array], None]


class SharedCamera:
    def __init__(self, bus: MessageBus, settings: Settings) -> None:
        self._bus, self._settings = bus, settings
        self.models = LoadedModels(settings.models)
        self.last_used = Path()
        self._taken, self._waiting = asyncio.Lock(), 0
        self._stream = SlowStream(settings.sensor_uid)
        self._looked_up: tuple[float, list[Path]] = -math.inf, []
        self._tint_times = TintTimes(drawer="")  # of the latest request
        self._control_notes = settings.runtime / "camera"
        restore_controls(self._control_notes)  # that a killed engine left changed
        with contextlib.suppress(CameraError):  # the first look at a camera can outlast PAM's patience
            find_cameras(settings, lid_closed=False)

    async def cameras(self) -> list[Path]:
        """Looked up for each use, so that unplugging, docking and suspend need no care."""
        return find_cameras(self._settings, lid_closed=await is_lid_closed(self._bus))

    async def tint_shown(self, call: Call, number: int, time: float) -> Outcome:
        if not (self._taken.locked() and call.sender == self._tint_times.drawer):
            raise RefusedError("Nothing is asking this display.")
        self._tint_times.shown(TintShown(number, time))
        return Outcome(Status.OK, "")

    async def run(
        self,
        procedure: Procedure,
        call: Call,
        before_first_draw: Callable[[], None] = lambda: None,
        tracked_gaze: GazeSink | None = None,
        observer: MakeObserver = Observer,
        recorder: AttemptRecorder | None = None,
        previews: Previews | None = None,
    ) -> Outcome:
        cameras, settings = await self.cameras(), self._settings
        self.models.require()
        self._waiting += 1
        try:
            async with asyncio.timeout(QUEUE_SECONDS):  # `wait_for` can swallow a cancellation
                await self._taken.acquire()
        except TimeoutError:
            raise RefusedError(IN_USE, Status.BUSY) from None
        finally:
            self._waiting -= 1
        self._tint_times = TintTimes(drawer=call.sender)

        def use_sensors() -> Outcome:
            self._stream.close()
            with contextlib.ExitStack() as sensors:
                camera = sensors.enter_context(contextlib.closing(self._open(cameras)))
                camera = _Previewed(camera, previews) if previews else camera
                if tracked_gaze:
                    tracker = sensors.enter_context(contextlib.closing(open_tracker(settings)))
                    camera = _BesideTracker(camera, tracker, tracked_gaze)
                camera = recorder.filming(camera) if recorder else camera
                networks = self.models.networks()  # they load while the camera wakes
                return self._conduct(procedure, camera, observer(networks), call, before_first_draw, recorder)

        return await self._in_thread(use_sensors)

    async def stream(self, use: Callable[[ReadFrame], T]) -> T:
        """For a watch. The camera stays open afterwards. Refuses as busy as soon as a request wants it."""
        if time.monotonic() - self._looked_up[0] > LOOK_UP_SECONDS:
            self._looked_up = time.monotonic(), await self.cameras()
        if self._waiting or self._taken.locked():
            raise RefusedError(IN_USE, Status.BUSY)

        def read() -> tuple[Image, float]:
            if self._waiting:
                raise RefusedError(IN_USE, Status.BUSY)
            return self._stream.read(self._looked_up[1])

        await self._taken.acquire()
        return await self._in_thread(lambda: use(read))

    async def end_stream(self) -> None:
        await self._taken.acquire()
        await self._in_thread(self._stream.close)

    async def _in_thread(self, use: Callable[[], T]) -> T:
        work = asyncio.ensure_future(asyncio.to_thread(use))
        # The thread keeps the camera and the models until it ends, even if this task is cancelled.
        work.add_done_callback(lambda _: self._taken.release())
        return await asyncio.shield(work)

    def _open(self, cameras: list[Path]) -> Camera:
        """The first that is not busy."""
        self.last_used, *others = cameras
        try:
            return open_camera([self.last_used], self._settings.sensor_uid, control_notes=self._control_notes)
        except CameraError:
            if not others:
                raise
        return self._open(others)

    def _conduct(
        self,
        procedure: Procedure,
        camera: Camera,
        observer: Observer,
        call: Call,
        before_first_draw: Callable[[], None],
        recorder: AttemptRecorder | None,
    ) -> Outcome:
        deadline = time.monotonic() + (MA2018_MAX_SECONDS if self._settings.ma2018 else MAX_SECONDS)
        deadline += KEY_SECONDS if isinstance(procedure, Framing) else 0

        def emit(event: Event) -> None:
            if isinstance(event, Tint):
                self._tint_times.sending()
            if isinstance(event, Notice):
                before_first_draw()
            elif isinstance(event, Hint):
                call.signal("Hint", event.value)
            else:
                call.signal(type(event).__name__, *event)  # each is named as its signal

        def cancelled() -> bool:
            if time.monotonic() > deadline:
                raise CameraError("The camera is too slow.")
            return call.gone.is_set()

        show = recorder.noting(emit) if recorder else emit
        return run_on_camera(procedure, camera, observer, show, cancelled, self._tint_times.take)


class _Previewed:
    def __init__(self, camera: Camera, previews: Previews) -> None:
        self._camera, self._previews = camera, previews

    def read(self, until: float) -> Frame:
        self._previews.see(frame := self._camera.read(until))
        return frame

    def close(self) -> None:
        self._camera.close()


class _BesideTracker:
    """Passes on the tracker's samples with each frame, moved onto the camera's clock."""

    def __init__(self, camera: Camera, tracker: Tracker, sink: GazeSink) -> None:
        self._camera, self._tracker, self._sink = camera, tracker, sink

    def read(self, until: float) -> Frame:
        frame, samples = self._camera.read(until), self._tracker.read()
        if len(samples.time):
            self._sink(samples.time - samples.time[-1] + frame.time, samples.mean_gaze())
        return frame

    def close(self) -> None:
        self._camera.close()
