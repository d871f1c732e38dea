"""Carries out one session's watch loop: reads the sensors, tells the display, and locks."""

import asyncio
import contextlib
import logging
import math
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, assert_never

from dbus_fast import DBusError
from dbus_fast.aio import MessageBus

from gazekey.auth.look import Look
from gazekey.bus.light import LightMeter
from gazekey.bus.locking import lock, request_lock, session_facts
from gazekey.bus.server import Call
from gazekey.common.errors import CameraError, RefusedError
from gazekey.common.outcome import Outcome, Status
from gazekey.common.watch_state import HEARTBEAT_SECONDS, State
from gazekey.daemon.eye_feed import EyeFeed
from gazekey.daemon.shared_camera import SharedCamera
from gazekey.watch import actions, results
from gazekey.watch.face_check import FaceCheck
from gazekey.watch.loop import TICK_SECONDS, WatchLoop

if TYPE_CHECKING:
    from gazekey.watch.eyes import EyeWatch

ENDED = "The watch has ended."

log = logging.getLogger(__name__)


def now() -> float:
    """Runs on through suspend, so that sleep extends no pause."""
    return time.clock_gettime(time.CLOCK_BOOTTIME)


@dataclass(frozen=True)
class Enrolled:
    """What a watch compares with."""

    looks: Sequence[Look]
    eyes: "EyeWatch | None"
    note: str  # why the camera is not used, if it is not


class Watcher:
    """Decides nothing: each of the loop's actions runs as a task, and its result goes back to the loop."""

    def __init__(
        self,
        loop: WatchLoop,
        bus: MessageBus,
        call: Call,
        session: str,
        *,
        enrolled: Enrolled,
        camera: SharedCamera,
        feed: EyeFeed,
        meter: LightMeter,
        password_given: Callable[[], Awaitable[bool]],
    ) -> None:
        self.stopped = False
        self._last_words = ENDED
        self._loop, self._bus, self._call, self._session = loop, bus, call, session
        self._camera, self._feed, self._meter, self._password_given = camera, feed, meter, password_given
        self._told: State | None = None
        self._told_at = self._polled_at = -math.inf
        self._tasks: dict[asyncio.Task[None], actions.Action] = {}
        self.compare_with(enrolled)

    @property
    def state(self) -> State:
        return self._loop.state

    def compare_with(self, enrolled: Enrolled) -> None:
        self.enrolled = enrolled
        if enrolled.note:
            self._call.signal("WatchNote", enrolled.note)
        self.report(results.Sensors(camera=bool(enrolled.looks), tracker=enrolled.eyes is not None))

    def report(self, result: results.Result) -> None:
        self._loop.report(now(), result)
        self._tell()

    def stop(self, last_words: str = ENDED) -> None:
        """Without a lock."""
        self.stopped, self._last_words = True, last_words

    async def run(self) -> Outcome:
        """Any way out but a stop or the session's end locks it, a crash included."""
        try:
            async with contextlib.aclosing(self._feed), asyncio.TaskGroup() as group:
                while not (self.stopped or self._call.gone.is_set()):
                    await self._poll_session()
                    self._tick(group)
                    await asyncio.sleep(TICK_SECONDS)
                for task in self._tasks:
                    task.cancel()
        finally:
            if not self.stopped and self._bus.connected:
                self.stopped = await self._lock()
        return Outcome(Status.OK, self._last_words)

    def _tick(self, group: asyncio.TaskGroup) -> None:
        for action in [] if self.stopped else self._loop.advance(now()):
            task = group.create_task(self._carry_out(action))
            self._tasks[task] = action
            task.add_done_callback(self._tasks.pop)
        for task, action in self._tasks.items():
            if action == actions.AskForPassword() and self.state is not State.PASSWORD:
                task.cancel()  # closes the prompt
        self._tell()

    async def _carry_out(self, action: actions.Action) -> None:
        match action:
            case actions.CheckFace():
                self.report(await self._check_face(action))
            case actions.ReadEyes():
                self.report(await self._read_eyes(action))
            case actions.CloseTracker():
                if self.enrolled.eyes:
                    self.enrolled.eyes.stop_learning()
                await self._feed.aclose()
            case actions.AskForDot():
                pass  # the display hears of the state, and calls Verify
            case actions.AskForPassword():
                if await self._password_given():
                    self.report(results.PasswordGiven())
            case actions.Lock():
                self.report(results.LockTried(await self._lock()))
            case actions.RepeatLock():
                await request_lock(self._bus, self._session)
            case _:
                assert_never(action)

    async def _check_face(self, action: actions.CheckFace) -> results.FaceSeen | results.CameraFailed:
        enrolled = self.enrolled
        check = FaceCheck(enrolled.looks, action)
        try:
            await self._camera.run(check, self._call)
        except CameraError:
            return results.CameraFailed()
        except RefusedError:
            return results.FaceSeen()  # a login has the camera; that must not count as being seen
        self._meter.face_brightness = check.brightness or self._meter.face_brightness
        return check.result if enrolled is self.enrolled else results.FaceSeen()

    async def _read_eyes(self, action: actions.ReadEyes) -> results.EyesSeen:
        try:
            chunk = await self._feed.read()
        except CameraError:
            chunk = None  # unseen eyes end in a lock
        return self.enrolled.eyes.read(action, chunk) if self.enrolled.eyes else results.EyesSeen()

    async def _poll_session(self) -> None:
        if now() - self._polled_at < HEARTBEAT_SECONDS:
            return
        self._polled_at, seen = now(), results.SessionSeen()  # without logind, the session may be in use
        with contextlib.suppress(DBusError, TimeoutError):
            if (facts := await session_facts(self._bus, self._session)) is None:
                self.stopped = True
            else:
                seen = results.SessionSeen(bool(facts["LockedHint"]), bool(facts["Active"]))
        self.report(seen)

    async def _lock(self) -> bool:
        if locked := await lock(self._bus, self._session):
            log.info("session %s: lock confirmed", self._session)
        else:
            log.error("session %s: lock NOT confirmed", self._session)
        return locked

    def _tell(self) -> None:
        if self.stopped or (self.state is self._told and now() - self._told_at < HEARTBEAT_SECONDS):
            return
        self._told, self._told_at = self.state, now()
        left = max(self._loop.deadline - now(), 0) if math.isfinite(self._loop.deadline) else 0.0
        self._call.signal("Watching", self.state.value, float(left), self._session)
