"""The interface file's methods for watching, and the watches that are running."""

import asyncio
import contextlib
import functools
import math
from typing import TYPE_CHECKING

from dbus_fast.aio import MessageBus

from gazekey.auth.admission import ROOT, Account
from gazekey.auth.look import Look
from gazekey.bus import polkit
from gazekey.bus.light import LightMeter
from gazekey.bus.locking import lock
from gazekey.bus.server import Call, Handler
from gazekey.common.errors import BadInputError, CameraError, RefusedError
from gazekey.common.outcome import Outcome, Status
from gazekey.common.settings import Settings
from gazekey.common.watch_state import MAX_PAUSE_SECONDS
from gazekey.daemon.caller_checks import CallerChecks
from gazekey.daemon.eye_feed import READ_SECONDS, EyeFeed
from gazekey.daemon.shared_camera import SharedCamera
from gazekey.daemon.watcher import Tracking, Watcher, now
from gazekey.recordings.cuts import join
from gazekey.store.leases import Leases
from gazekey.store.templates import Templates
from gazekey.watch.face_check import FaceCheck

if TYPE_CHECKING:
    from gazekey.continuous.default import DefaultMethod

PROOF_SECONDS = 10
ENROL_SECONDS = range(5, 121)


class Watches:
    def __init__(
        self,
        bus: MessageBus,
        settings: Settings,
        callers: CallerChecks,
        camera: SharedCamera,
        templates: Templates,
    ) -> None:
        self._bus, self._settings, self._callers, self._camera, self._templates = (
            bus,
            settings,
            callers,
            camera,
            templates,
        )
        self._leases = Leases(settings.state)
        self._running: dict[int, Watcher] = {}
        self._proofs: dict[int, tuple[str, float]] = {}  # who last passed a challenge, and when

    def handlers(self) -> dict[str, Handler]:
        return {
            "Watch": self.watch,
            "PauseWatch": self.pause,
            "ResumeWatch": self.resume,
            "StopWatch": self.stop,
            "EnrollEyes": self.enroll_eyes,
        }

    def of(self, account: Account) -> Watcher | None:
        return self._running.get(account.uid)

    def note_verdict(self, call: Call, account: Account, status: Status) -> None:
        if status is Status.MATCH:
            self._proofs[account.uid] = (call.sender, now())
        if watcher := self.of(account):
            if status is Status.MATCH:
                watcher.vouched(by_gaze=True)
            else:
                watcher.loop.failed()

    async def lock_abandoned(self) -> None:
        for uid, session in self._leases.held().items():
            if await lock(self._bus, session) and uid not in self._running:
                self._leases.release(uid)

    async def watch(self, call: Call, user: str) -> Outcome:
        account = self._callers.account(call, user)
        session = await self._callers.own_session(call, account)
        looks = await self._looks(account)
        if self.of(account):
            raise RefusedError("A watch is running already.", Status.BUSY)
        meter = LightMeter(self._bus)
        tracking = self._tracking(account, meter)
        if not (looks or tracking):
            await self._camera.cameras()
            raise RefusedError("Nothing is enrolled. Run: gazekey enroll", Status.NOT_ENROLLED)
        watcher = Watcher(
            self._bus,
            call,
            session,
            camera=self._camera,
            looks=looks,
            tracking=tracking,
            meter=meter,
            password_given=functools.partial(self._password_given, call),
        )
        self._leases.take(account.uid, session)
        self._running[account.uid] = watcher
        try:
            return await watcher.run()
        finally:
            del self._running[account.uid]
            if watcher.stopped:
                self._leases.release(account.uid)

    async def pause(self, call: Call, user: str, seconds: int, camera_only: bool) -> Outcome:
        if not 0 < seconds <= MAX_PAUSE_SECONDS:
            raise RefusedError(f"A pause lasts up to {MAX_PAUSE_SECONDS // 3600} hours.", Status.INVALID)
        watcher = await self._proved(call, user)
        watcher.vouched()
        watcher.loop.pause(now(), seconds, camera_only=camera_only)
        what = "The camera is free" if camera_only else "The watch is paused"
        return Outcome(Status.OK, f"{what} for {math.ceil(seconds / 60)} min.")

    async def resume(self, call: Call, user: str) -> Outcome:
        self._watcher(self._callers.account(call, user)).loop.resume(now())
        return Outcome(Status.OK, "Watching.")

    async def stop(self, call: Call, user: str) -> Outcome:
        (await self._proved(call, user)).stopped = True
        return Outcome(Status.OK, "The watch has ended.")

    async def enroll_eyes(self, call: Call, user: str, seconds: int) -> Outcome:
        account = self._callers.account(call, user)
        if seconds not in ENROL_SECONDS:
            raise RefusedError(f"Record for {ENROL_SECONDS[0]} to {ENROL_SECONDS[-1]} s.", Status.INVALID)
        if self.of(account):
            raise RefusedError("Stop the watch first.", Status.BUSY)
        meter = LightMeter(self._bus)
        async with contextlib.aclosing(EyeFeed(self._settings, meter)) as feed:
            await self._callers.require_owner(call, account)
            if looks := await self._looks(account):
                await self._camera.run(glance := FaceCheck(looks), call)
                meter.face_brightness = glance.brightness
            recording = await feed.read()
            for _ in range(seconds):
                await asyncio.sleep(READ_SECONDS)
                if call.gone.is_set():
                    return Outcome(Status.CANCELLED, "Cancelled.")
                recording = join(recording, await feed.read())
        try:
            self._templates.write_eyes(account, self._method.enrol(recording))
        except BadInputError as error:
            return Outcome(Status.POOR, f"Nothing was saved. {error}")
        return Outcome(Status.OK, "Your eye movements are enrolled.")

    @functools.cached_property
    def _method(self) -> "DefaultMethod":
        from gazekey.continuous.default import load_method  # brings SciPy, which only a tracker needs

        return load_method()

    async def _looks(self, account: Account) -> list[Look]:
        """None to watch with, if there is no camera."""
        try:
            await self._camera.cameras()
        except CameraError:
            return []
        return self._templates.usable(account) if self._templates.read(account) else []

    def _tracking(self, account: Account, meter: LightMeter) -> Tracking | None:
        if not (self._settings.tracker and (profile := self._templates.read_eyes(account))):
            return None
        from gazekey.watch.eyes import EyeWatch

        save = functools.partial(self._templates.update_eyes, account)
        return Tracking(EyeFeed(self._settings, meter), EyeWatch(self._method, profile), save)

    def _watcher(self, account: Account) -> Watcher:
        if not (watcher := self.of(account)):
            raise RefusedError("No watch is running.", Status.NOT_WATCHING)
        return watcher

    async def _proved(self, call: Call, user: str) -> Watcher:
        """The caller has just passed a challenge, which serves once, or now gives the password."""
        account = self._callers.account(call, user)
        self._watcher(account)
        sender, passed_at = self._proofs.pop(account.uid, ("", -math.inf))
        if sender != call.sender or now() - passed_at > PROOF_SECONDS:
            await self._callers.require_password(call, polkit.EXCUSE)
        return self._watcher(account)

    async def _password_given(self, call: Call) -> bool:
        """polkit would wave root through unasked, so a watch that root started just locks."""
        with contextlib.suppress(RefusedError):
            if call.caller.uid != ROOT:
                await self._callers.require_password(call, polkit.EXCUSE)
                return True
        return False
