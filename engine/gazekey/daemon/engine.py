"""The methods of the interface file, each a flat list of guards and then its work."""

import functools
import logging
import pkgutil
from collections.abc import Sequence
from typing import Any

from dbus_fast.aio import MessageBus

from gazekey.auth.admission import ROOT, Limits, Requester, believed
from gazekey.auth.screens import Place, place_of
from gazekey.bus import polkit
from gazekey.bus.server import Call, Handler
from gazekey.capture.extra_method import ExtraMethod
from gazekey.common.errors import RefusedError
from gazekey.common.outcome import Outcome, Status
from gazekey.common.settings import Settings
from gazekey.daemon.agents import Agents
from gazekey.daemon.attempts import Attempts, Purpose
from gazekey.daemon.caller_checks import CallerChecks
from gazekey.daemon.enrolments import Enrolments
from gazekey.daemon.lab import Lab
from gazekey.daemon.practices import Practices
from gazekey.daemon.recorded_attempts import recorded_attempt
from gazekey.daemon.renewals import Renewals
from gazekey.daemon.shared_camera import SharedCamera
from gazekey.daemon.standings import Standings
from gazekey.daemon.watches import Watches
from gazekey.store.counters import AttemptCounters
from gazekey.store.notes import UserNotes
from gazekey.store.opening import open_store
from gazekey.store.templates import Templates

MA2018 = "gazekey.ma2018.method:Ma2018"

log = logging.getLogger(__name__)


class Engine:
    def __init__(self, bus: MessageBus, settings: Settings) -> None:
        self._settings = settings
        vault, locked = open_store(settings.state, settings.runtime)
        self._templates = Templates(vault, locked)
        self._extra = _load_extra_method(settings)
        limits = Limits(settings.max_failures, settings.password_hours)
        self._counters = AttemptCounters(vault, limits)
        self._callers = CallerChecks(bus, settings.users)
        self._camera = SharedCamera(bus, settings)
        self.agents = Agents(self._callers)
        self.watches = Watches(bus, settings, self._callers, self._camera, self._templates, self.agents)
        notes = UserNotes(vault, settings.state)
        self._standings = Standings(self._callers, self._counters, notes, limits, self.watches.note_password)
        self._renewals = Renewals()
        self._enrolments = Enrolments(
            self._callers,
            self.agents,
            self._camera,
            self._templates,
            self._counters,
            self.watches,
            self._renewals,
            self._extra,
        )
        self._attempts = Attempts(
            settings,
            self._callers,
            self.agents,
            self._camera,
            self._templates,
            self._counters,
            self._standings,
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
            "PracticeLogin": self.practise_login,
            **self._standings.handlers(),
            **Practices(self._callers, self.agents, self._camera, self.watches).handlers(),
            **self._enrolments.handlers(),
            **self.agents.handlers(),
            **Lab(self._settings, self._callers, self.agents, self._camera).handlers(),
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
        _, seat = await self._attempts.admit(call, account, requester, purpose, display)
        chosen = self.agents.choose(account, seat, display, place_of(requester, seat))
        details = {
            "window": chosen.agent is not None,
            "kind": chosen.display.kind.value,
            "screen": chosen.place is not Place.DESKTOP,
            "extra_seconds": self._attempts.extra_seconds,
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
            outcome = await self._attempts.run(call, account, requester, display, purpose=purpose)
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

    async def practise_login(self, call: Call, user: str, display: Sequence[Any]) -> Outcome:
        """Uncounted tries would let a stranger tune a spoof, so each takes the password."""
        account = self._callers.account(call, user)
        _, seat = await self._attempts.admit(call, account, call.caller, Purpose.PRACTICE, display)
        self.agents.choose(account, seat, display)
        if not self._enrolments.take_trial(account):
            await self._callers.require_password(call, polkit.PRACTISE)
        outcome = await self._attempts.run(call, account, call.caller, display, purpose=Purpose.PRACTICE)
        return outcome._replace(status=Status.OK) if outcome.status is Status.MATCH else outcome

    async def record(self, call: Call, user: str, claim: Sequence[Any], display: Sequence[Any]) -> Outcome:
        account, requester = self._callers.account(call, user), believed(call.caller, Requester(*claim))
        with recorded_attempt(call, self._settings.state) as (recorder, path):
            outcome = await self._attempts.run(call, account, requester, display, recorder)
        log.info("recorded %r on video: %s", account.name, outcome.message)
        return outcome._replace(details={"file": str(path), **outcome.details})

    async def status(self, call: Call, user: str) -> Outcome:
        account = self._callers.account(call, user)
        details = self._standings.details(account)
        details |= {"tracker_enrolled": self._templates.has_eyes(account), "agent": self.agents.has(account)}
        seat = await self._callers.seat_if_present(call, account) if details["agent"] else None
        details["window"] = self.agents.would_draw(account, seat)
        details |= self.watches.details(account)
        if problem := self._camera.models.problem():
            details["models"] = problem
        try:
            details["outdated"] = any(look.is_outdated for look in self._templates.read(account).values())
            await self._attempts.admit(call, account, call.caller, Purpose.LOGIN, ())
        except RefusedError as refusal:
            return refusal.outcome._replace(details=details)
        return Outcome(Status.OK, "Gaze is ready.", details)


def _load_extra_method(settings: Settings) -> ExtraMethod | None:
    """By name, so that an engine with the setting off loads none of it."""
    return pkgutil.resolve_name(MA2018)(settings.ma2018_models) if settings.ma2018 else None
