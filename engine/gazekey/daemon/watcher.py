"""Carries out one session's watch loop: reads the sensors, tells the display, and locks."""

import asyncio
import contextlib
import logging
import math
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, assert_never

from dbus_fast import DBusError
from dbus_fast.aio import MessageBus

from gazekey.bus.light import LightMeter
from gazekey.bus.locking import lock, request_lock, session_facts
from gazekey.bus.server import Call
from gazekey.common.errors import CameraError, RefusedError
from gazekey.common.outcome import Outcome, Status
from gazekey.common.stimulus import NO_VEIL, Veil
from gazekey.common.watch_state import HEARTBEAT_SECONDS, State
from gazekey.daemon.eye_feed import EyeFeed
from gazekey.daemon.shared_camera import ReadFrame, SharedCamera
from gazekey.watch import actions, results
from gazekey.watch.face_watch import FaceWatch
from gazekey.watch.loop import TICK_SECONDS, WatchLoop

if TYPE_CHECKING:
    from gazekey.watch.eyes import EyeWatch

ENDED = "The watch has ended."
DIMMED = Veil(0, 0, 0, 0.6)

log = logging.getLogger(__name__)


def now() -> float:
    """Runs on through suspend, so that sleep extends no pause."""
    return time.clock_gettime(time.CLOCK_BOOTTIME)


@dataclass(frozen=True)
class Enrolled:
    """What a watch compares with."""

    face: Callable[[], FaceWatch] | None  # always the same one; the first call loads the models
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
        agent: Callable[[], Call | None],
    ) -> None:
        self.stopped = False
        self._last_words = ENDED
        self._loop, self._bus, self._call, self._session = loop, bus, call, session
        self._camera, self._feed, self._meter, self._password_given = camera, feed, meter, password_given
        self._agent = agent  # the session's, which draws the veil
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
        self.report(results.Sensors(camera=enrolled.face is not None, tracker=enrolled.eyes is not None))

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
                    await asyncio.sleep(TICK_SECONDS - now() % TICK_SECONDS)
                for task in self._tasks:
                    task.cancel()
        finally:
            self._veil(NO_VEIL)
            if not self.stopped and self._bus.connected:
                self.stopped = await self._lock()
            await self._camera.end_stream()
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
            case actions.CheckFace() | actions.CheckLight():
                self.report(await self._use_camera(action))
            case actions.CloseCamera():
                await self._camera.end_stream()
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

    async def _use_camera(self, action: actions.CheckFace | actions.CheckLight) -> results.Result:
        face, agent = self.enrolled.face, self._agent()
        if face is None:
            return results.CameraBusy()
        if isinstance(action, actions.CheckLight) and agent is None:
            return results.NoVeil()

        def use(read: ReadFrame) -> results.Result:
            if isinstance(action, actions.CheckFace):
                return face().check(action, *read())
            assert agent is not None
            return face().check_light(action, read, lambda veil: agent.signal("Veil", *veil))

        try:
            seen = await self._camera.stream(use)
        except CameraError:
            return results.CameraFailed()
        except RefusedError:
            return results.CameraBusy()
        self._meter.face_brightness = face().brightness or self._meter.face_brightness
        return seen if face is self.enrolled.face else results.CameraBusy()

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
        if (self.state is State.WARNING) != (self._told is State.WARNING):
            self._veil(DIMMED if self.state is State.WARNING else NO_VEIL)
        self._told, self._told_at = self.state, now()
        left = max(self._loop.deadline - now(), 0) if math.isfinite(self._loop.deadline) else 0.0
        for display in filter(None, (self._call, self._agent())):
            display.signal("Watching", self.state.value, float(left), self._session)

    def _veil(self, veil: Veil) -> None:
        """The watch's own display hears of it too, so that it can hold its warning back."""
        if agent := self._agent():
            agent.signal("Veil", *veil)
            self._call.signal("Veil", *veil)
