"""Drives one session's loop: feeds it from the sensors, tells the display, and locks."""

import asyncio
import contextlib
import logging
import math
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from dbus_fast import DBusError
from dbus_fast.aio import MessageBus

from gazekey.auth.look import Look
from gazekey.bus.light import LightMeter
from gazekey.bus.locking import lock, session_facts
from gazekey.bus.server import Call
from gazekey.common.arrays import Array
from gazekey.common.errors import CameraError, RefusedError
from gazekey.common.outcome import Outcome, Status
from gazekey.common.watch_state import HEARTBEAT_SECONDS, State
from gazekey.daemon.eye_feed import READ_SECONDS, EyeFeed
from gazekey.daemon.shared_camera import SharedCamera
from gazekey.watch.face_check import FaceCheck
from gazekey.watch.loop import TICK_SECONDS, WatchLoop

if TYPE_CHECKING:
    from gazekey.watch.eyes import EyeWatch

CAMERA_TRIES = 3
CALL_SECONDS = 3600  # what a password buys when another program has the camera

log = logging.getLogger(__name__)


def now() -> float:
    """Runs on through suspend, so that sleep extends no pause."""
    return time.clock_gettime(time.CLOCK_BOOTTIME)


@dataclass(frozen=True)
class Tracking:
    feed: EyeFeed
    watch: "EyeWatch"
    save: Callable[[dict[str, Array]], None]


class Watcher:
    def __init__(
        self,
        bus: MessageBus,
        call: Call,
        session: str,
        *,
        camera: SharedCamera,
        looks: Sequence[Look],
        tracking: Tracking | None,
        meter: LightMeter,
        password_given: Callable[[], Awaitable[bool]],
    ) -> None:
        self.loop = WatchLoop(now(), camera=bool(looks), tracker=tracking is not None)
        self.state = State.WATCHING
        self.stopped = False
        self._bus, self._call, self._session = bus, call, session
        self._camera, self._looks, self._tracking, self._meter = camera, looks, tracking, meter
        self._password_given = password_given
        self._told_at = self._polled_at = -math.inf
        self._locked = self._off_screen = False

    def vouched(self, *, by_gaze: bool = False) -> None:
        self.loop.vouched(now())
        if self._tracking:
            self._tracking.watch.restart(learn=by_gaze)

    async def run(self) -> Outcome:
        """Any way out but a stop or the session's end locks it, a crash included."""
        try:
            async with asyncio.TaskGroup() as group:
                senses = [group.create_task(each()) for each in (self._look, self._track, self._ask_password)]
                await self._keep()
                for task in senses:
                    task.cancel()
        finally:
            if not self.stopped and self._bus.connected:
                self.stopped = await self._lock()
        return Outcome(Status.OK, "The watch has ended.")

    async def _keep(self) -> None:
        while not (self.stopped or self._call.gone.is_set()):
            await self._poll_session()
            if self._locked:
                self.vouched()  # unlocking takes the password or gaze
                self._tell(State.LOCKED)
            elif self._off_screen or self.loop.advance(now()) is State.LOCK:
                self._tell(State.LOCK)
                self._locked = await self._lock()
                self.vouched()  # without a locker, doubt must build up and ask again
                self._tell(State.LOCKED if self._locked else State.NOT_LOCKED)
            else:
                self._tell(self.loop.state)
            await asyncio.sleep(TICK_SECONDS)

    async def _poll_session(self) -> None:
        if now() - self._polled_at < HEARTBEAT_SECONDS:
            return
        self._polled_at, self._locked, self._off_screen = now(), False, False
        with contextlib.suppress(DBusError, TimeoutError):
            facts = await session_facts(self._bus, self._session)
            self.stopped |= facts is None
            if facts:
                self._locked, self._off_screen = bool(facts["LockedHint"]), not facts["Active"]

    async def _lock(self) -> bool:
        locked = await lock(self._bus, self._session)
        log.log(
            logging.INFO if locked else logging.ERROR,
            "session %s: lock %s",
            self._session,
            "confirmed" if locked else "NOT confirmed",
        )
        return locked

    def _tell(self, state: State) -> None:
        if state is not self.state or now() - self._told_at >= HEARTBEAT_SECONDS:
            self.state, self._told_at = state, now()
            left = max(self.loop.deadline - now(), 0) if math.isfinite(self.loop.deadline) else 0.0
            self._call.signal("Watching", state.value, float(left), self._session)

    async def _look(self) -> None:
        failures = 0
        while True:
            await asyncio.sleep(TICK_SECONDS)
            if self._locked or self._off_screen or not self.loop.wants_look(now()):
                continue
            glance = FaceCheck(self._looks)
            try:
                await self._camera.run(glance, self._call)
                failures = 0
            except CameraError:
                if (failures := failures + 1) >= CAMERA_TRIES:
                    self.loop.camera_failed(now())
            except RefusedError:
                pass  # a login has the camera; that must not count as being seen
            self.loop.saw_face(now(), glance.distance)
            self._meter.face_brightness = glance.brightness or self._meter.face_brightness

    async def _track(self) -> None:
        if not (tracking := self._tracking):
            return
        async with contextlib.aclosing(tracking.feed):
            while True:
                await asyncio.sleep(READ_SECONDS)
                if self.state in (State.LOCKED, State.PAUSED):
                    await tracking.feed.aclose()
                    tracking.watch.restart()
                    continue
                with contextlib.suppress(CameraError):  # unseen eyes end in a lock
                    if profile := tracking.watch.feed(await tracking.feed.read()):
                        tracking.save(profile)
                    self.loop.saw_eyes(now(), present=tracking.watch.present, doubt=tracking.watch.doubted)

    async def _ask_password(self) -> None:
        asked_until = None
        while True:
            await asyncio.sleep(TICK_SECONDS)
            if self.loop.state is State.PASSWORD and asked_until != self.loop.deadline:
                asked_until = self.loop.deadline
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(asked_until - now()):
                        if await self._password_given():
                            self.vouched()
                            self.loop.pause(now(), CALL_SECONDS, camera_only=True)
