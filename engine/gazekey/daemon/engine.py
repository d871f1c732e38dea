"""The methods of the interface file, each a flat list of guards and then its work."""

import functools
import logging
import pkgutil
from collections.abc import Sequence
from enum import Enum, auto
from typing import Any

from dbus_fast.aio import MessageBus

from gazekey.auth.admission import ROOT, Account, Limits, Requester, Seat, believed
from gazekey.auth.challenge.freshness import choose_secretly
from gazekey.auth.login import Login
from gazekey.auth.look import Look
from gazekey.auth.policy import LEVELS
from gazekey.auth.screens import Place, place_of
from gazekey.bus.server import Call, Handler
from gazekey.capture.attempt_file import AttemptRecorder
from gazekey.capture.extra_method import ExtraMethod, Stored
from gazekey.common.errors import RefusedError
from gazekey.common.outcome import Detail, Outcome, Status
from gazekey.common.settings import Settings
from gazekey.daemon.agents import Agents
from gazekey.daemon.caller_checks import CallerChecks
from gazekey.daemon.chosen_display import NO_COUNT
from gazekey.daemon.enrolments import Enrolments
from gazekey.daemon.lab import Lab
from gazekey.daemon.recorded_attempts import recorded_attempt
from gazekey.daemon.renewals import RENEW_LOCKED, RENEW_NOW, Renewals
from gazekey.daemon.shared_camera import SharedCamera
from gazekey.daemon.watches import Watches
from gazekey.sensors.choose import find_tracker
from gazekey.store.counters import AttemptCounters
from gazekey.store.opening import open_store
from gazekey.store.templates import Templates
from gazekey.vision.observer import Observer

MA2018 = "gazekey.ma2018.method:Ma2018"
TITLES = {Place.LOCKER: "Unlock the screen", Place.GREETER: "Log in"}

log = logging.getLogger(__name__)


class Purpose(Enum):
    LOGIN = auto()
    SECOND_FACTOR = auto()  # the caller has just accepted the password
    TRIAL = auto()  # grants nothing, so it is not counted


class Engine:
    def __init__(self, bus: MessageBus, settings: Settings) -> None:
        self._settings = settings
        vault, locked = open_store(settings.state, settings.runtime)
        self._templates = Templates(vault, locked)
        self._extra = _load_extra_method(settings)
        self._extra_seconds = self._extra.login_seconds if self._extra else 0.0
        self._counters = AttemptCounters(vault, Limits(settings.max_failures, settings.password_hours))
        self._callers = CallerChecks(bus, settings.users)
        self._camera = SharedCamera(bus, settings)
        self._agents = Agents(self._callers)
        self.watches = Watches(bus, settings, self._callers, self._camera, self._templates)
        self._renewals = Renewals()
        self._enrolments = Enrolments(
            self._callers,
            self._agents,
            self._camera,
            self._templates,
            self._counters,
            self.watches,
            self._renewals,
            self._extra,
        )

    def handlers(self) -> dict[str, Handler]:
        return {
            "Check": self.check,
            "Verify": self.verify,
            "CheckAfterPassword": functools.partial(self.check, purpose=Purpose.SECOND_FACTOR),
            "VerifyAfterPassword": functools.partial(self.verify, purpose=Purpose.SECOND_FACTOR),
            "Trial": self.trial,
            "Record": self.record,
            "Status": self.status,
            "TintShown": self._camera.tint_shown,
            "ConfirmPassword": self.confirm_password,
            **self._enrolments.handlers(),
            **self._agents.handlers(),
            **Lab(self._settings, self._callers, self._agents, self._camera).handlers(),
            **self.watches.handlers(),
        }

    async def check(
        self,
        call: Call,
        user: str,
        claim: Sequence[Any],
        display: Sequence[Any],
        purpose: Purpose = Purpose.LOGIN,
    ) -> Outcome:
        account, requester = self._callers.account(call, user), believed(call.caller, Requester(*claim))
        _, seat = await self._admit(call, account, requester, purpose)
        chosen = self._agents.choose(account, seat, display, place_of(requester, seat))
        details = {
            "window": chosen.agent is not None,
            "screen": chosen.place is not Place.DESKTOP,
            "extra_seconds": self._extra_seconds,
        }
        return Outcome(Status.OK, "Gaze is ready.", details)

    async def verify(
        self,
        call: Call,
        user: str,
        claim: Sequence[Any],
        display: Sequence[Any],
        purpose: Purpose = Purpose.LOGIN,
    ) -> Outcome:
        account, requester = self._callers.account(call, user), believed(call.caller, Requester(*claim))
        try:
            outcome = await self._attempt(call, account, requester, display, purpose=purpose)
        except RefusedError as refusal:
            outcome = refusal.outcome
        log.info(
            "%s for %r from %r: %s", outcome.status, account.name, requester.service[:40], outcome.message
        )
        return outcome

    async def trial(self, call: Call, user: str, display: Sequence[Any]) -> Outcome:
        """For `setup`: before PAM has its lines, no password could clear the failures."""
        if call.caller.uid != ROOT:
            raise RefusedError("Only root can try a login without its being counted.")
        outcome = await self.verify(call, user, call.caller._replace(service="setup"), display, Purpose.TRIAL)
        return outcome._replace(status=Status.OK) if outcome.status is Status.MATCH else outcome

    async def record(self, call: Call, user: str, claim: Sequence[Any], display: Sequence[Any]) -> Outcome:
        account, requester = self._callers.account(call, user), believed(call.caller, Requester(*claim))
        with recorded_attempt(call, self._settings.state) as (recorder, path):
            outcome = await self._attempt(call, account, requester, display, recorder)
        log.info("recorded %r on video: %s", account.name, outcome.message)
        return outcome._replace(details={"file": str(path), **outcome.details})

    async def status(self, call: Call, user: str) -> Outcome:
        account = self._callers.account(call, user)
        counters = self._counters.read(account)
        details: dict[str, Detail] = {
            "failures": counters.failures,
            "max_failures": self._settings.max_failures,
            "tracker_enrolled": self._templates.has_eyes(account),
            "agent": self._agents.has(account),
        }
        details |= self.watches.details(account)
        if problem := self._camera.models.problem():
            details["models"] = problem
        if counters.password_at is not None:
            details["password_due_at"] = counters.password_at + 3600 * self._settings.password_hours
        try:
            details["outdated"] = any(look.is_outdated for look in self._templates.read(account).values())
            await self._admit(call, account, call.caller, Purpose.LOGIN)
        except RefusedError as refusal:
            return refusal.outcome._replace(details=details)
        return Outcome(Status.OK, "Gaze is ready.", details)

    async def confirm_password(self, call: Call, user: str, keep_failures: bool) -> Outcome:
        if call.caller.uid != ROOT:
            raise RefusedError("Only root can vouch for a password.")
        account = self._callers.account(call, user)
        self._counters.record_password(account, keep_failures=keep_failures)
        return Outcome(Status.OK, "The password is on record.")

    async def _admit(
        self, call: Call, account: Account, requester: Requester, purpose: Purpose
    ) -> tuple[list[Look], Seat]:
        seat = await self._callers.require_presence(requester, account)
        after_password = purpose is Purpose.SECOND_FACTOR
        if after_password and call.caller.uid == ROOT:  # only root is believed
            self._renew_if_outdated(account)
        else:
            self._callers.require_no_password_prompt(account)
        looks = self._templates.usable(account)
        self._camera.models.require()
        if self._extra:
            self._extra.require_enrolled(self._stored_extras(account))
        self._templates.require_room()
        if purpose is not Purpose.TRIAL:
            self._counters.require_attempt_left(account, after_password=after_password)
        await self._camera.cameras()
        if self._settings.tracker:
            find_tracker(self._settings)
        return looks, seat

    def _renew_if_outdated(self, account: Account) -> None:
        """Refuses this login, and allows one enrolment."""
        looks = self._templates.read(account).values()
        if looks and all(look.is_outdated for look in looks):
            self._renewals.allow(account)
            log.warning("%r gave the password with only outdated looks, and may enrol once", account.name)
            raise RefusedError(RENEW_NOW, Status.OUTDATED)
        locked = self._templates.locked
        if not looks and locked and locked.allows_renewal and locked.holds(account):
            self._renewals.allow(account)
            log.warning("%r gave the password with the key locked, and may enrol once", account.name)
            raise RefusedError(RENEW_LOCKED, Status.DAMAGED)

    async def _attempt(
        self,
        call: Call,
        account: Account,
        requester: Requester,
        display: Sequence[Any],
        recorder: AttemptRecorder | None = None,
        purpose: Purpose = Purpose.LOGIN,
    ) -> Outcome:
        looks, seat = await self._admit(call, account, requester, purpose)
        chosen, extra = self._agents.choose(account, seat, display, place_of(requester, seat)), self._extra
        if chosen.place is Place.LOCKER and not (seat.active and seat.active.locked):
            raise RefusedError("The screen is not locked.", Status.NO_DISPLAY)
        has_tracker = self._settings.tracker is not None
        challenge = extra.challenge(chosen.display.area, self._stored_extras(account)) if extra else None
        policy, choose = LEVELS[self._settings.security], recorder.choose if recorder else choose_secretly
        login = Login(looks, chosen.display, policy, choose, tracker=has_tracker, extra=challenge)
        if recorder:
            recorder.begin(login, looks, chosen.display, policy, tracker=has_tracker)
        self.watches.note_attempt(account, self._extra_seconds)
        count = functools.partial(self._count, account, purpose)
        doing = "gazekey is RECORDING" if recorder else f"{requester.service or 'gazekey'} is asking for"
        title = TITLES[chosen.place] if chosen.place in TITLES and not recorder else f"{doing} {account.name}"
        with chosen.taken(call, login.wait, title) as routed:
            tracked_gaze = login.see_tracker if has_tracker else None
            observer = extra.observer if extra else Observer
            outcome = await self._camera.run(login, routed, count, tracked_gaze, observer, recorder)
            if outcome.status is Status.MATCH:
                await self._callers.require_presence(requester, account)  # the lid may have shut meanwhile
                self._counters.record_pass(account)
            counted = outcome.status is Status.NO_MATCH and purpose is not Purpose.TRIAL
            tries_left = self._settings.max_failures - self._counters.read(account).failures
            chosen.tell(outcome, tries_left if counted else NO_COUNT)
        # Anybody can claim to have checked the password, so that claim must not help to end a watch.
        if purpose is not Purpose.SECOND_FACTOR or self._counters.is_password_recent(account):
            self.watches.note_verdict(call, account, outcome.status)
        return outcome

    def _count(self, account: Account, purpose: Purpose) -> None:
        if purpose is not Purpose.TRIAL:
            self._counters.count_attempt(account, after_password=purpose is Purpose.SECOND_FACTOR)

    def _stored_extras(self, account: Account) -> Stored:
        return self._templates.extras.read(account).values()


def _load_extra_method(settings: Settings) -> ExtraMethod | None:
    """By name, so that an engine with the setting off loads none of it."""
    return pkgutil.resolve_name(MA2018)(settings.ma2018_models) if settings.ma2018 else None
