"""Where each user stands: whether gaze is on for them, their tries left, and why the last one failed."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from gazekey.auth.admission import ROOT, Account, Limits, Seat
from gazekey.bus.server import Call, Handler
from gazekey.common.errors import RefusedError
from gazekey.common.outcome import Detail, Outcome, Status
from gazekey.daemon.caller_checks import CallerChecks
from gazekey.store.counters import AttemptCounters
from gazekey.store.notes import UserNotes

DISABLED = "Gaze is disabled for this account. Run: gazekey enable"
NOW_OFF = "Gaze is now off until you log in by password."
KEYRING = "Your keyring stays locked, and will ask for your password."

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Standings:
    callers: CallerChecks
    counters: AttemptCounters
    notes: UserNotes
    limits: Limits
    on_password: Callable[[Account], None]

    def handlers(self) -> dict[str, Handler]:
        return {"ConfirmPassword": self.confirm_password, "Disable": self.disable, "Enable": self.enable}

    async def confirm_password(self, call: Call, user: str, keep_failures: bool) -> Outcome:
        if call.caller.uid != ROOT:
            raise RefusedError("Only root can vouch for a password.")
        account = self.callers.account(call, user)
        self.counters.record_password(account, keep_failures=keep_failures)
        self.on_password(account)
        return Outcome(Status.OK, "The password is on record.")

    async def disable(self, call: Call, user: str) -> Outcome:
        """From anywhere and with no proof, since it only takes a way in away."""
        account = self.callers.account(call, user)
        if not self.notes.is_disabled(account):
            self.notes.disable(account)
            log.info("disabled gaze for %r", account.name)
        return Outcome(Status.OK, "Gaze no longer stands in for your password. To undo that: gazekey enable")

    async def enable(self, call: Call, user: str) -> Outcome:
        account = self.callers.account(call, user)
        await self.callers.require_owner(call, account)
        self.notes.enable(account)
        log.info("enabled gaze for %r", account.name)
        return Outcome(Status.OK, "Gaze is enabled.")

    def require_enabled(self, account: Account) -> None:
        if self.notes.is_disabled(account):
            raise RefusedError(DISABLED)

    def is_in_good_standing(self, account: Account) -> bool:
        """Whether gaze may stand in for the password, failures aside."""
        return self.counters.is_password_recent(account) and not self.notes.is_disabled(account)

    def details(self, account: Account) -> dict[str, Detail]:
        """For `Status`."""
        counters, notes = self.counters.read(account), self.notes.read(account)
        details: dict[str, Detail] = {
            "failures": counters.failures,
            "max_failures": self.limits.max_failures,
            "disabled": self.notes.is_disabled(account),
        }
        if counters.password_at is not None:
            details["password_due_at"] = counters.password_at + 3600 * self.limits.password_hours
        if notes.failure:
            details |= {"last_failure": notes.failure, "last_failure_at": notes.failed_at}
        return details

    def keyring_notice(self, account: Account, seat: Seat) -> str:
        """For a greeter. A user who has a session already has opened their keyring there."""
        has_session = any(session.kind == "user" for session in seat.users)
        return "" if has_session or self.notes.read(account).knows_of_keyring else KEYRING

    def record_pass(self, account: Account, outcome: Outcome, notice: str) -> Outcome:
        self.counters.record_pass(account)
        notes = self.notes.read(account)
        if notes.failure or notice:
            knows = notes.knows_of_keyring or bool(notice)
            self.notes.write(account, replace(notes, failure="", failed_at=0.0, knows_of_keyring=knows))
        if not notice:
            return outcome
        return Outcome(outcome.status, f"{outcome.message} {notice}", {**outcome.details, "notice": notice})

    def record_failure(self, account: Account, outcome: Outcome, *, counted: bool) -> Outcome:
        """Adds what the failure has cost."""
        if counted or outcome.status not in (Status.CANCELLED, Status.BUSY):
            notes = replace(self.notes.read(account), failure=outcome.message, failed_at=time.time())
            self.notes.write(account, notes)
        if not counted:
            return outcome
        left = max(self.limits.max_failures - self.counters.read(account).failures, 0)
        message = outcome.message if left else f"{outcome.message.removesuffix('.')}. {NOW_OFF}"
        return Outcome(outcome.status, message, {**outcome.details, "tries_left": left})
