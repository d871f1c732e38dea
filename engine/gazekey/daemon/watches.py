"""The interface file's methods for watching, and the watches that are running."""

import asyncio
import contextlib
import functools
import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from dbus_fast.aio import MessageBus

from gazekey.auth.admission import ROOT, Account
from gazekey.auth.look import Look
from gazekey.auth.policy import LEVELS
from gazekey.bus import polkit
from gazekey.bus.light import LightMeter
from gazekey.bus.locking import lock
from gazekey.bus.server import Call, Handler
from gazekey.common.errors import BadInputError, CameraError, DamagedError, RefusedError
from gazekey.common.face_model import FACE_LIMITS
from gazekey.common.outcome import Outcome, Status
from gazekey.common.settings import Settings
from gazekey.common.watch_state import MAX_PAUSE_SECONDS
from gazekey.daemon.agents import Agents
from gazekey.daemon.caller_checks import CallerChecks
from gazekey.daemon.eye_feed import EyeFeed
from gazekey.daemon.shared_camera import ReadFrame, SharedCamera
from gazekey.daemon.watcher import ENDED, Enrolled, Watcher, now
from gazekey.recordings.cuts import join
from gazekey.store.leases import Leases
from gazekey.store.templates import Templates
from gazekey.watch import results
from gazekey.watch.actions import CheckFace
from gazekey.watch.eye_sense import READ_SECONDS
from gazekey.watch.face_watch import FaceWatch
from gazekey.watch.loop import WatchLoop

if TYPE_CHECKING:
    from gazekey.continuous.default import DefaultMethod
    from gazekey.watch.eyes import EyeWatch

PROOF_SECONDS = 10  # from a passed dot to the call that it excuses; chosen
ENROL_SECONDS = range(5, 121)  # the shortest holds about 20 saccades
BRIGHTNESS_FRAMES = 15  # for a camera to find its exposure
NO_TRACKER = "Without an eye tracker, nothing is checked until then."


class Watches:
    def __init__(
        self,
        bus: MessageBus,
        settings: Settings,
        callers: CallerChecks,
        camera: SharedCamera,
        templates: Templates,
        agents: Agents,
    ) -> None:
        self._bus, self._settings, self._callers = bus, settings, callers
        self._camera, self._templates, self._agents = camera, templates, agents
        self._policy = LEVELS[settings.security]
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

    def details(self, account: Account) -> dict[str, str]:
        """For `Status`."""
        watcher = self.of(account)
        return {"watch": watcher.state.value, "watch_note": watcher.enrolled.note} if watcher else {}

    def note_attempt(self, account: Account, extra_seconds: float) -> None:
        self._report(account, results.AttemptBegan(extra_seconds))

    def note_verdict(self, call: Call, account: Account, status: Status) -> None:
        if status is Status.MATCH:
            self._proofs[account.uid] = (call.sender, now())
        self._report(account, results.DotPassed() if status is Status.MATCH else results.DotFailed())

    def note_password(self, account: Account) -> None:
        self._report(account, results.PasswordConfirmed())

    @contextlib.contextmanager
    def lending_camera(self, account: Account, most_seconds: float) -> Iterator[None]:
        """To an enrolment, for which the owner has just given the password."""
        self._report(account, results.Paused(most_seconds, camera_only=True))
        try:
            yield
        finally:
            self._report(account, results.Resumed())

    async def note_enrolment(self, account: Account) -> None:
        """After a change, which took the password. A watch with nothing left to compare with ends."""
        if not (watcher := self.of(account)):
            return
        # A camera that the watch has lost is the loop's to ask about.
        no_camera = None if watcher.enrolled.face else await self._why_no_camera()
        eyes = watcher.enrolled.eyes if self._templates.has_eyes(account) else None
        try:
            watcher.compare_with(self._enrolled(account, eyes, no_camera))
        except DamagedError:
            raise
        except RefusedError as refusal:
            watcher.stop(f"{ENDED} {refusal}")

    async def lock_abandoned(self) -> None:
        for uid, session in self._leases.held().items():
            if await lock(self._bus, session) and uid not in self._running:
                self._leases.release(uid)

    async def watch(self, call: Call, user: str) -> Outcome:
        account = self._callers.account(call, user)
        session = await self._callers.own_session(call, account)
        no_camera = await self._why_no_camera()
        if self.of(account):
            raise RefusedError("A watch is running already.", Status.BUSY)
        enrolled = self._enrolled(account, self._eye_watch(account), no_camera)
        self._leases.take(account.uid, session)
        meter = LightMeter(self._bus)
        watcher = self._running[account.uid] = Watcher(
            WatchLoop(self._policy, FACE_LIMITS),
            self._bus,
            call,
            session,
            enrolled=enrolled,
            camera=self._camera,
            feed=EyeFeed(self._settings, meter),
            meter=meter,
            password_given=functools.partial(self._password_given, call),
            agent=functools.partial(self._agent, account, session),
        )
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
        watcher.report(results.Paused(seconds, camera_only))
        what = "The camera is free" if camera_only else "The watch is paused"
        unchecked = f" {NO_TRACKER}" if camera_only and not watcher.enrolled.eyes else ""
        return Outcome(Status.OK, f"{what} for {math.ceil(seconds / 60)} min.{unchecked}")

    async def resume(self, call: Call, user: str) -> Outcome:
        self._watcher(self._callers.account(call, user)).report(results.Resumed())
        return Outcome(Status.OK, "Watching.")

    async def stop(self, call: Call, user: str) -> Outcome:
        (await self._proved(call, user)).stop()
        return Outcome(Status.OK, ENDED)

    async def enroll_eyes(self, call: Call, user: str, seconds: int) -> Outcome:
        account = self._callers.account(call, user)
        if seconds not in ENROL_SECONDS:
            raise RefusedError(f"Record for {ENROL_SECONDS[0]} to {ENROL_SECONDS[-1]} s.", Status.INVALID)
        if self.of(account):
            raise RefusedError("Stop the watch first.", Status.BUSY)
        meter = LightMeter(self._bus)
        async with contextlib.aclosing(EyeFeed(self._settings, meter)) as feed:
            await self._callers.require_owner(call, account)
            if not await self._why_no_camera():
                meter.face_brightness = await self._face_brightness()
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

    def _face_watch(self, looks: Sequence[Look]) -> FaceWatch:
        return FaceWatch(self._camera.models.networks(), looks, self._policy.face_threshold)

    async def _face_brightness(self) -> float | None:
        def measure(read: ReadFrame) -> float | None:
            face = self._face_watch([])
            for _ in range(BRIGHTNESS_FRAMES):
                face.check(CheckFace(identify=True), *read())
            return face.brightness

        try:
            return await self._camera.stream(measure)
        finally:
            await self._camera.end_stream()

    def _agent(self, account: Account, session: str) -> Call | None:
        return next((agent.call for agent in self._agents.of(account) if agent.session == session), None)

    async def _why_no_camera(self) -> RefusedError | None:
        try:
            await self._camera.cameras()
        except CameraError as error:
            return error
        return None

    def _enrolled(
        self, account: Account, eyes: "EyeWatch | None", no_camera: RefusedError | None
    ) -> Enrolled:
        """With eye movements a watch can do without the camera, and then says why it does."""
        try:
            if no_camera:
                raise no_camera
            looks = self._templates.usable(account)
            self._camera.models.require()
            face = functools.cache(functools.partial(self._face_watch, looks))
            return Enrolled(face, eyes, "")
        except RefusedError as reason:
            if eyes is None or isinstance(reason, DamagedError):
                raise
            return Enrolled(None, eyes, f"The camera is not used, only the eye tracker. {reason}")

    def _eye_watch(self, account: Account) -> "EyeWatch | None":
        if not (self._settings.tracker and (profile := self._templates.read_eyes(account))):
            return None
        from gazekey.watch.eyes import EyeWatch

        return EyeWatch(self._method, profile, functools.partial(self._templates.update_eyes, account))

    def _report(self, account: Account, result: results.Result) -> None:
        if watcher := self.of(account):
            watcher.report(result)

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
