"""The interface's methods that make, name and delete looks."""

import asyncio
import itertools
import logging
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from gazekey.auth.admission import ROOT, Account
from gazekey.auth.enrolment import Enrolment
from gazekey.auth.framing import KEY_SECONDS, Framing
from gazekey.auth.look import Look, Origin
from gazekey.auth.procedure import ExtraEnrolment
from gazekey.bus import polkit
from gazekey.bus.server import Call, Handler
from gazekey.capture.extra_method import ExtraMethod
from gazekey.common.errors import RefusedError
from gazekey.common.outcome import Outcome, Status
from gazekey.daemon.agents import Agents
from gazekey.daemon.caller_checks import CallerChecks
from gazekey.daemon.previews import Previews
from gazekey.daemon.renewals import Renewals
from gazekey.daemon.shared_camera import SharedCamera
from gazekey.daemon.watches import Watches
from gazekey.sensors.devices import name_of
from gazekey.store.counters import AttemptCounters
from gazekey.store.opening import INTERIM
from gazekey.store.templates import Templates
from gazekey.vision.observer import Observer

ENROLMENT_SECONDS = KEY_SECONDS + 40
TRIAL_SECONDS = 120  # after an enrolment, its password allows one uncounted login
MAX_LOOKS = 5
LOOK_NAME = re.compile(r"\w[\w .-]{0,31}")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Enrolments:
    callers: CallerChecks
    agents: Agents
    camera: SharedCamera
    templates: Templates
    counters: AttemptCounters
    watches: Watches
    renewals: Renewals
    extra: ExtraMethod | None
    _trial_until: dict[Account, float] = field(default_factory=dict)

    def handlers(self) -> dict[str, Handler]:
        return {"Enroll": self.enroll, "List": self.list_looks, "Delete": self.delete}

    async def enroll(self, call: Call, user: str, name: str, add: bool, display: Sequence[Any]) -> Outcome:
        account = self.callers.account(call, user)
        if name and not LOOK_NAME.fullmatch(name):
            raise RefusedError("A look's name is up to 32 letters, digits, spaces and ._-", Status.INVALID)
        self._kept_looks(account, name, add)
        chosen = self.agents.choose(account, await self.callers.seat_if_present(call, account), display)
        await self.camera.cameras()
        self.camera.models.require()
        self.templates.require_room()
        await self._require_owner(call, account)
        seconds = ENROLMENT_SECONDS + (self.extra.enrolment_seconds if self.extra else 0)
        extra = self.extra.enrolment(chosen.display.area) if self.extra else None
        enrolment = Enrolment(replace(chosen.display, asks_for_key=False), extra=extra)
        framing = Framing(enrolment, awaits_key=chosen.display.asks_for_key)
        with (
            self.watches.lending_camera(account, seconds),
            chosen.taken(call, framing, f"gazekey is enrolling {account.name}") as routed,
        ):
            observer = self.extra.observer if self.extra else Observer
            previews = Previews(framing, routed, pictures=chosen.agent is not None)
            outcome = await self.camera.run(framing, routed, observer=observer, previews=previews)
            if enrolment.look is None or outcome.status is not Status.OK:
                chosen.tell(outcome := chosen.with_cause(outcome))
                return outcome
            origin = Origin(time.time(), name_of(self.camera.last_used), str(outcome.details["quality"]))
            name = self._save(account, name, add, replace(enrolment.look, origin=origin), extra)
            chosen.tell(outcome)
        await self.watches.note_enrolment(account)
        self.renewals.withdraw(account)
        self._trial_until[account] = time.clock_gettime(time.CLOCK_BOOTTIME) + TRIAL_SECONDS
        log.info("enrolled %r for %r", name, account.name)
        if self.templates.locked:
            outcome = outcome._replace(message=f"{outcome.message} {INTERIM}")
        return outcome._replace(details={"look": name, **outcome.details})

    def take_trial(self, account: Account) -> bool:
        return time.clock_gettime(time.CLOCK_BOOTTIME) < self._trial_until.pop(account, 0)

    async def list_looks(self, call: Call, user: str) -> Outcome:
        looks = self.templates.read(self.callers.account(call, user))
        origins = [look.origin for look in looks.values()]
        details = {
            "looks": list(looks),
            "outdated": [name for name in looks if looks[name].is_outdated],
            "dates": [
                time.strftime("%F", time.localtime(each.enrolled_at)) if each else "" for each in origins
            ],
            "cameras": [each.camera if each else "" for each in origins],
            "qualities": [each.quality if each else "" for each in origins],
        }
        return Outcome(Status.OK, ", ".join(looks) or "Nothing is enrolled.", details)

    async def delete(self, call: Call, user: str, name: str) -> Outcome:
        account = self.callers.account(call, user)
        if name and name not in self.templates.read(account):
            raise RefusedError("There is no look of that name. See: gazekey list", Status.INVALID)
        await self.callers.require_password(call, polkit.MANAGE)
        looks = self._kept_looks(account, name, add=bool(name))
        self.templates.write(account, looks)
        self.templates.extras.keep_only(account, looks)
        if not name:
            self.templates.delete_eyes(account)
            if self.templates.locked:
                self.templates.locked.delete(account)
        await self.watches.note_enrolment(account)
        log.info("deleted %r for %r", name or "all looks", account.name)
        return Outcome(Status.OK, f"Deleted {name or 'all looks'}.")

    async def _require_owner(self, call: Call, account: Account) -> None:
        """A renewal stands in for polkit's answer, also one that the password at polkit's prompt brings."""
        if call.caller.uid == ROOT:
            return
        await self.callers.require_presence(call.caller, account)
        if not self.renewals.take(account):
            asking = asyncio.create_task(self.callers.require_password(call, polkit.MANAGE))
            renewal = asyncio.create_task(self.renewals.wait_and_take(account))
            try:
                await asyncio.wait([asking, renewal], return_when=asyncio.FIRST_COMPLETED)
            finally:
                renewal.cancel()
                asking.cancel()  # which closes the prompt
                await asyncio.gather(asking, renewal, return_exceptions=True)
            if renewal.cancelled():
                asking.result()  # raises polkit's refusal
                return
        log.warning("the password alone lets %r replace outdated looks", account.name)

    def _save(self, account: Account, name: str, add: bool, look: Look, extra: ExtraEnrolment | None) -> str:
        """Returns the look's name."""
        looks = self._kept_looks(account, name, add)  # again, since they may have changed meanwhile
        name = name or next(free for number in itertools.count(1) if (free := f"look-{number}") not in looks)
        self.counters.open(account)
        self.templates.extras.keep_only(account, looks)
        if extra:
            self.templates.extras.add(account, name, extra.arrays)
        self.templates.write(account, {**looks, name: look})
        return name

    def _kept_looks(self, account: Account, name: str, add: bool) -> dict[str, Look]:
        """The looks that stay when `name` is written or deleted."""
        looks = self.templates.read(account) if add else {}
        looks.pop(name, None)
        if len(looks) >= MAX_LOOKS:
            raise RefusedError(f"There are {MAX_LOOKS} looks already. Delete one first.", Status.INVALID)
        return looks
