"""The methods of the interface file, each a flat list of guards and then its work."""

import functools
import itertools
import logging
import re
from collections.abc import Sequence
from typing import Any

from dbus_fast.aio import MessageBus

from gazekey.admission import ROOT, Account, Requester, believed
from gazekey.bus import polkit
from gazekey.bus.server import Call, Handler
from gazekey.challenge.enrolment import Enrolment
from gazekey.challenge.login import Login
from gazekey.challenge.look import Look
from gazekey.errors import RefusedError
from gazekey.outcome import Detail, Outcome, Status
from gazekey.sensors.choose import find_camera, find_tracker
from gazekey.service.booth import Booth
from gazekey.service.gate import Gate
from gazekey.service.watcher import now
from gazekey.service.watches import Watches
from gazekey.settings import Settings
from gazekey.stimulus import Area
from gazekey.store.ledger import Ledger
from gazekey.store.templates import Templates
from gazekey.store.vault import Vault

ENROLMENT_SECONDS = 25
MAX_LOOKS = 5  # each one gives an impostor another chance
LOOK_NAME = re.compile(r"\w[\w .-]{0,31}")

log = logging.getLogger(__name__)


class Engine:
    def __init__(self, bus: MessageBus, settings: Settings) -> None:
        self._settings = settings
        vault = Vault(settings.state)
        self._templates = Templates(vault)
        self._ledger = Ledger(vault, settings.limits)
        self._gate = Gate(bus, settings.users)
        self._booth = Booth(settings)
        self.watches = Watches(bus, settings, self._gate, self._booth, self._templates)

    def handlers(self) -> dict[str, Handler]:
        return {
            "Check": self.check,
            "Verify": self.verify,
            "Enroll": self.enroll,
            "List": self.list_looks,
            "Delete": self.delete,
            "Status": self.status,
            "ConfirmPassword": self.confirm_password,
            **self.watches.handlers(),
        }

    async def check(self, call: Call, user: str, claim: Sequence[Any]) -> Outcome:
        await self._admit(call, self._gate.account(call, user), Requester(*claim))
        return Outcome(Status.OK, "Gaze is ready.")

    async def verify(self, call: Call, user: str, claim: Sequence[Any], size: Sequence[float]) -> Outcome:
        account = self._gate.account(call, user)
        looks = await self._admit(call, account, Requester(*claim))
        tracker = self._settings.tracker is not None
        login = Login(looks, checked_area(size), self._settings.security, tracker=tracker)
        if watcher := self.watches.of(account):
            watcher.vigil.attempt_began(now())
        count = functools.partial(self._ledger.count_attempt, account)
        outcome = await self._booth.run(login, call, count, login.see_tracker if tracker else None)
        if outcome.status is Status.MATCH:
            self._ledger.record_pass(account)
        self.watches.note_verdict(call, account, outcome.status)
        log.info("%s for %r: %s", outcome.status, account.name, outcome.message)
        return outcome

    async def enroll(self, call: Call, user: str, name: str, add: bool, size: Sequence[float]) -> Outcome:
        account = self._gate.account(call, user)
        enrolment = Enrolment(checked_area(size))
        if name and not LOOK_NAME.fullmatch(name):
            raise RefusedError("A look's name is up to 32 letters, digits, spaces and ._-", Status.INVALID)
        self._kept_looks(account, name, add)
        find_camera(self._settings)
        await self._gate.require_owner(call, account)
        if watcher := self.watches.of(account):  # it cannot look while the enrolment has the camera
            watcher.vigil.pause(now(), ENROLMENT_SECONDS, camera_only=True)
        outcome = await self._booth.run(enrolment, call)
        if enrolment.look is None:
            return outcome
        looks = self._kept_looks(account, name, add)  # again, since they may have changed meanwhile
        name = name or next(free for number in itertools.count(1) if (free := f"look-{number}") not in looks)
        self._ledger.open(account)
        self._templates.write(account, {**looks, name: enrolment.look})
        log.info("enrolled %r for %r", name, account.name)
        return outcome._replace(details={"look": name, **outcome.details})

    async def list_looks(self, call: Call, user: str) -> Outcome:
        names = list(self._templates.read(self._gate.account(call, user)))
        return Outcome(Status.OK, ", ".join(names) or "Nothing is enrolled.", {"looks": names})

    async def delete(self, call: Call, user: str, name: str) -> Outcome:
        account = self._gate.account(call, user)
        if name and name not in self._templates.read(account):
            raise RefusedError("There is no look of that name. See: gazekey list", Status.INVALID)
        await self._gate.require_password(call, polkit.MANAGE)
        self._templates.write(account, self._kept_looks(account, name, add=bool(name)))
        if not name:
            self._templates.delete_eyes(account)
        log.info("deleted %r for %r", name or "all looks", account.name)
        return Outcome(Status.OK, f"Deleted {name or 'all looks'}.")

    async def status(self, call: Call, user: str) -> Outcome:
        account = self._gate.account(call, user)
        counters = self._ledger.read(account)
        details: dict[str, Detail] = {
            "failures": counters.failures,
            "max_failures": self._settings.max_failures,
        }
        details["tracker_enrolled"] = self._templates.has_eyes(account)
        if watcher := self.watches.of(account):
            details["watch"] = watcher.state.value
        if counters.password_at is not None:
            details["password_due_at"] = counters.password_at + 3600 * self._settings.password_hours
        try:
            outcome = await self.check(call, user, call.caller)
        except RefusedError as error:
            outcome = error.outcome
        return outcome._replace(details=details)

    async def confirm_password(self, call: Call, user: str) -> Outcome:
        if call.caller.uid != ROOT:
            raise RefusedError("Only root can vouch for a password.")
        account = self._gate.account(call, user)
        self._ledger.record_password(account)
        if watcher := self.watches.of(account):
            watcher.vouched()
        return Outcome(Status.OK, "The password is on record.")

    async def _admit(self, call: Call, account: Account, claim: Requester) -> list[Look]:
        await self._gate.require_presence(believed(call.caller, claim), account)
        self._gate.require_no_password_prompt(account)
        if not (looks := self._templates.read(account)):
            raise RefusedError("Nothing is enrolled. Run: gazekey enroll", Status.NOT_ENROLLED)
        self._ledger.require_attempt_left(account)
        find_camera(self._settings)
        if self._settings.tracker:
            find_tracker(self._settings)
        return list(looks.values())

    def _kept_looks(self, account: Account, name: str, add: bool) -> dict[str, Look]:
        """The looks that stay when `name` is written or deleted."""
        looks = self._templates.read(account) if add else {}
        looks.pop(name, None)
        if len(looks) >= MAX_LOOKS:
            raise RefusedError(f"There are {MAX_LOOKS} looks already. Delete one first.", Status.INVALID)
        return looks


def checked_area(size: Sequence[float]) -> Area:
    if not all(20 <= side <= 2000 for side in size):
        raise RefusedError("The display must be 20 to 2000 mm on each side.", Status.INVALID)
    return Area(*size)
