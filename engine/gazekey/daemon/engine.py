"""The methods of the interface file, each a flat list of guards and then its work."""

import functools
import itertools
import logging
import re
from collections.abc import Sequence
from typing import Any

from dbus_fast.aio import MessageBus

from gazekey.auth.admission import ROOT, Account, Limits, Requester, Seat, believed
from gazekey.auth.challenge.dots import LEVELS
from gazekey.auth.enrolment import Enrolment
from gazekey.auth.login import Login
from gazekey.auth.look import Look
from gazekey.bus import polkit
from gazekey.bus.server import Call, Handler
from gazekey.capture.attempt_file import AttemptRecorder
from gazekey.common.errors import RefusedError
from gazekey.common.outcome import Detail, Outcome, Status
from gazekey.common.settings import Settings
from gazekey.daemon.agents import Agents, Surface
from gazekey.daemon.caller_checks import CallerChecks
from gazekey.daemon.ma2018 import Ma2018
from gazekey.daemon.recorded_attempts import recorded_attempt
from gazekey.daemon.shared_camera import SharedCamera
from gazekey.daemon.watcher import now
from gazekey.daemon.watches import Watches
from gazekey.ma2018.procedures import LESSON_SECONDS
from gazekey.sensors.choose import find_tracker
from gazekey.store.counters import AttemptCounters
from gazekey.store.templates import Templates
from gazekey.store.vault import Vault

ENROLMENT_SECONDS = 35  # with the wait for a key
MAX_LOOKS = 5
LOOK_NAME = re.compile(r"\w[\w .-]{0,31}")

log = logging.getLogger(__name__)


class Engine:
    def __init__(self, bus: MessageBus, settings: Settings) -> None:
        self._settings = settings
        vault = Vault(settings.state)
        self._templates = Templates(vault)
        self._ma2018 = Ma2018(vault, settings)
        self._counters = AttemptCounters(vault, Limits(settings.max_failures, settings.password_hours))
        self._callers = CallerChecks(bus, settings.users)
        self._camera = SharedCamera(bus, settings)
        self._agents = Agents(self._callers)
        self.watches = Watches(bus, settings, self._callers, self._camera, self._templates)

    def handlers(self) -> dict[str, Handler]:
        return {
            "Check": self.check,
            "Verify": self.verify,
            "Record": self.record,
            "Enroll": self.enroll,
            "List": self.list_looks,
            "Delete": self.delete,
            "Status": self.status,
            "ConfirmPassword": self.confirm_password,
            **self._agents.handlers(),
            **self.watches.handlers(),
        }

    async def check(self, call: Call, user: str, claim: Sequence[Any], display: Sequence[Any]) -> Outcome:
        account = self._callers.account(call, user)
        _, seat = await self._admit(account, believed(call.caller, Requester(*claim)))
        surface = self._surface(account, seat, display)
        self._ma2018.require_ready(account, surface)
        details = {"window": surface.agent is not None, "extra_seconds": self._ma2018.extra_seconds}
        return Outcome(Status.OK, "Gaze is ready.", details)

    async def verify(self, call: Call, user: str, claim: Sequence[Any], display: Sequence[Any]) -> Outcome:
        account, requester = self._callers.account(call, user), believed(call.caller, Requester(*claim))
        try:
            outcome = await self._attempt(call, account, requester, display)
        except RefusedError as refusal:
            outcome = refusal.outcome
        log.info(
            "%s for %r from %r: %s", outcome.status, account.name, requester.service[:40], outcome.message
        )
        return outcome

    async def record(self, call: Call, user: str, claim: Sequence[Any], display: Sequence[Any]) -> Outcome:
        account, requester = self._callers.account(call, user), believed(call.caller, Requester(*claim))
        with recorded_attempt(call, self._settings.state) as (recorder, path):
            outcome = await self._attempt(call, account, requester, display, recorder)
        log.info("recorded %r on video: %s", account.name, outcome.message)
        return outcome._replace(details={"file": str(path), **outcome.details})

    async def enroll(self, call: Call, user: str, name: str, add: bool, display: Sequence[Any]) -> Outcome:
        account = self._callers.account(call, user)
        if name and not LOOK_NAME.fullmatch(name):
            raise RefusedError("A look's name is up to 32 letters, digits, spaces and ._-", Status.INVALID)
        self._kept_looks(account, name, add)
        surface = self._agents.choose(account, await self._callers.seat_if_present(call, account), display)
        if surface.cues:
            raise RefusedError("Enrolment needs the dot.", Status.INVALID)
        await self._camera.cameras()
        await self._callers.require_owner(call, account)
        if watcher := self.watches.of(account):  # it cannot look while the enrolment has the camera
            seconds = ENROLMENT_SECONDS + LESSON_SECONDS * self._settings.ma2018
            watcher.loop.pause(now(), seconds, camera_only=True)
        enrolment = Enrolment(surface.area)
        whole = self._ma2018.after_enrolment(enrolment, surface)
        with surface.taken(call, enrolment, f"gazekey is enrolling {account.name}") as routed:
            outcome = await self._camera.run(whole, routed, observer=self._ma2018.observer)
        if enrolment.look is None or outcome.status is not Status.OK:
            return outcome
        looks = self._kept_looks(account, name, add)  # again, since they may have changed meanwhile
        name = name or next(free for number in itertools.count(1) if (free := f"look-{number}") not in looks)
        self._counters.open(account)
        self._ma2018.keep_only(account, looks)
        self._ma2018.save(account, name, whole)
        self._templates.write(account, {**looks, name: enrolment.look})
        log.info("enrolled %r for %r", name, account.name)
        return outcome._replace(details={"look": name, **outcome.details})

    async def list_looks(self, call: Call, user: str) -> Outcome:
        looks = self._templates.read(self._callers.account(call, user))
        details = {"looks": list(looks), "outdated": [name for name in looks if looks[name].is_outdated]}
        return Outcome(Status.OK, ", ".join(looks) or "Nothing is enrolled.", details)

    async def delete(self, call: Call, user: str, name: str) -> Outcome:
        account = self._callers.account(call, user)
        if name and name not in self._templates.read(account):
            raise RefusedError("There is no look of that name. See: gazekey list", Status.INVALID)
        await self._callers.require_password(call, polkit.MANAGE)
        looks = self._kept_looks(account, name, add=bool(name))
        self._templates.write(account, looks)
        self._ma2018.keep_only(account, looks)
        if not name:
            self._templates.delete_eyes(account)
        log.info("deleted %r for %r", name or "all looks", account.name)
        return Outcome(Status.OK, f"Deleted {name or 'all looks'}.")

    async def status(self, call: Call, user: str) -> Outcome:
        account = self._callers.account(call, user)
        counters = self._counters.read(account)
        details: dict[str, Detail] = {
            "failures": counters.failures,
            "max_failures": self._settings.max_failures,
            "tracker_enrolled": self._templates.has_eyes(account),
            "agent": self._agents.has(account),
        }
        if watcher := self.watches.of(account):
            details["watch"] = watcher.state.value
        if counters.password_at is not None:
            details["password_due_at"] = counters.password_at + 3600 * self._settings.password_hours
        try:
            details["outdated"] = any(look.is_outdated for look in self._templates.read(account).values())
            await self._admit(account, call.caller)
            self._ma2018.require_ready(account)
        except RefusedError as refusal:
            return refusal.outcome._replace(details=details)
        return Outcome(Status.OK, "Gaze is ready.", details)

    async def confirm_password(self, call: Call, user: str, keep_failures: bool) -> Outcome:
        if call.caller.uid != ROOT:
            raise RefusedError("Only root can vouch for a password.")
        account = self._callers.account(call, user)
        self._counters.record_password(account, keep_failures=keep_failures)
        return Outcome(Status.OK, "The password is on record.")

    async def _admit(self, account: Account, requester: Requester) -> tuple[list[Look], Seat]:
        seat = await self._callers.require_presence(requester, account)
        self._callers.require_no_password_prompt(account)
        looks = self._templates.usable(account)
        self._counters.require_attempt_left(account)
        await self._camera.cameras()
        if self._settings.tracker:
            find_tracker(self._settings)
        return looks, seat

    async def _attempt(
        self,
        call: Call,
        account: Account,
        requester: Requester,
        display: Sequence[Any],
        recorder: AttemptRecorder | None = None,
    ) -> Outcome:
        looks, seat = await self._admit(account, requester)
        surface, tracker = self._surface(account, seat, display), self._settings.tracker is not None
        make_login = recorder.login if recorder else Login
        login = make_login(
            looks, surface.area, LEVELS[self._settings.security], tracker=tracker, cues=surface.cues
        )
        whole = self._ma2018.after_login(login, account, surface)
        if watcher := self.watches.of(account):
            watcher.loop.attempt_began(now(), self._ma2018.extra_seconds)
        count = functools.partial(self._counters.count_attempt, account)
        doing = "gazekey is RECORDING" if recorder else f"{requester.service or 'gazekey'} is asking for"
        with surface.taken(call, login, f"{doing} {account.name}") as routed:
            tracked_gaze = login.see_tracker if tracker else None
            outcome = await self._camera.run(
                whole, routed, count, tracked_gaze, self._ma2018.observer, recorder
            )
        if outcome.status is Status.MATCH:
            await self._callers.require_presence(requester, account)  # the lid may have shut meanwhile
            self._counters.record_pass(account)
        self.watches.note_verdict(call, account, outcome.status)
        return outcome

    def _surface(self, account: Account, seat: Seat, display: Sequence[Any]) -> Surface:
        surface = self._agents.choose(account, seat, display)
        if surface.cues and LEVELS[self._settings.security].needs_tints:
            raise RefusedError("Strict security needs a display that can show tints.", Status.NO_DISPLAY)
        return surface

    def _kept_looks(self, account: Account, name: str, add: bool) -> dict[str, Look]:
        """The looks that stay when `name` is written or deleted."""
        looks = self._templates.read(account) if add else {}
        looks.pop(name, None)
        if len(looks) >= MAX_LOOKS:
            raise RefusedError(f"There are {MAX_LOOKS} looks already. Delete one first.", Status.INVALID)
        return looks
