"""One attempt from its guards to its consequences, whichever method asked for it."""

import contextlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

from gazekey.auth.admission import ROOT, Account, Requester, Seat
from gazekey.auth.challenge.freshness import choose_secretly
from gazekey.auth.login import Login
from gazekey.auth.look import Look
from gazekey.auth.policy import LEVELS
from gazekey.auth.screens import Place, place_of
from gazekey.bus.server import Call
from gazekey.capture.attempt_file import AttemptRecorder
from gazekey.capture.extra_method import ExtraMethod, Stored
from gazekey.common.errors import RefusedError
from gazekey.common.outcome import Outcome, Status
from gazekey.common.settings import Settings
from gazekey.daemon.agents import Agents
from gazekey.daemon.caller_checks import CallerChecks
from gazekey.daemon.chosen_display import ChosenDisplay
from gazekey.daemon.renewals import RENEW_LOCKED, RENEW_NOW, Renewals
from gazekey.daemon.shared_camera import SharedCamera
from gazekey.daemon.standings import Standings
from gazekey.daemon.watches import Watches
from gazekey.sensors.choose import find_tracker
from gazekey.store.counters import AttemptCounters
from gazekey.store.templates import Templates
from gazekey.vision.observer import Observer

PRACTICE_SECONDS = 30  # a login, with the wait for a key

log = logging.getLogger(__name__)


class Purpose(Enum):
    LOGIN = auto()
    SECOND_FACTOR = auto()  # the caller has just accepted the password
    TRIAL = auto()  # root's: it grants nothing, so it is not counted
    PRACTICE = auto()  # the same after the user's password, and a pass clears nothing


COUNTED = (Purpose.LOGIN, Purpose.SECOND_FACTOR)


@dataclass(frozen=True)
class Attempts:
    settings: Settings
    callers: CallerChecks
    agents: Agents
    camera: SharedCamera
    templates: Templates
    counters: AttemptCounters
    standings: Standings
    watches: Watches
    renewals: Renewals
    extra: ExtraMethod | None

    @property
    def extra_seconds(self) -> float:
        return self.extra.login_seconds if self.extra else 0.0

    async def admit(
        self, call: Call, account: Account, requester: Requester, purpose: Purpose, display: Sequence[Any]
    ) -> tuple[list[Look], Seat]:
        seat = await self.callers.require_presence(requester, account)
        if (place := place_of(requester, seat)) is not Place.DESKTOP:
            self.agents.choose(account, seat, display, place)  # a screen without the dot is told nothing else
        if purpose is Purpose.LOGIN:  # gaze as a second factor cannot be disabled
            self.standings.require_enabled(account)
        after_password = purpose is Purpose.SECOND_FACTOR
        if after_password and call.caller.uid == ROOT:  # only root is believed
            self._renew_if_outdated(account)
        else:
            self.callers.require_no_password_prompt(account)
        looks = self.templates.usable(account)
        self.camera.models.require()
        if self.extra:
            self.extra.require_enrolled(self._stored_extras(account))
        self.templates.require_room()
        if purpose in COUNTED:
            self.counters.require_attempt_left(account, after_password=after_password)
        await self.camera.cameras()
        if self.settings.tracker:
            find_tracker(self.settings)
        return looks, seat

    def _renew_if_outdated(self, account: Account) -> None:
        """Refuses this login, and allows one enrolment."""
        looks = self.templates.read(account).values()
        if looks and all(look.is_outdated for look in looks):
            self.renewals.allow(account)
            log.warning("%r gave the password with only outdated looks, and may enrol once", account.name)
            raise RefusedError(RENEW_NOW, Status.OUTDATED)
        locked = self.templates.locked
        if not looks and locked and locked.allows_renewal and locked.holds(account):
            self.renewals.allow(account)
            log.warning("%r gave the password with the key locked, and may enrol once", account.name)
            raise RefusedError(RENEW_LOCKED, Status.DAMAGED)

    async def run(
        self,
        call: Call,
        account: Account,
        requester: Requester,
        display: Sequence[Any],
        recorder: AttemptRecorder | None = None,
        purpose: Purpose = Purpose.LOGIN,
    ) -> Outcome:
        looks, seat = await self.admit(call, account, requester, purpose, display)
        chosen, extra = self.agents.choose(account, seat, display, place_of(requester, seat)), self.extra
        if chosen.place is Place.LOCKER:
            self.agents.require_settled_lock(seat)
        has_tracker = self.settings.tracker is not None
        challenge = extra.challenge(chosen.display.area, self._stored_extras(account)) if extra else None
        policy, choose = LEVELS[self.settings.security], recorder.choose if recorder else choose_secretly
        login = Login(looks, chosen.display, policy, choose, tracker=has_tracker, extra=challenge)
        if recorder:
            recorder.begin(login, looks, chosen.display, policy, tracker=has_tracker)
        is_greeters = chosen.place is Place.GREETER and purpose is Purpose.LOGIN
        notice = self.standings.keyring_notice(account, seat) if is_greeters else ""
        title = _title(chosen.place, requester, account, purpose, notice, recording=recorder is not None)
        counted = False

        def count() -> None:
            nonlocal counted
            if purpose in COUNTED:
                self.counters.count_attempt(account, after_password=purpose is Purpose.SECOND_FACTOR)
                counted = True

        def concluded(outcome: Outcome) -> Outcome:
            if purpose is Purpose.PRACTICE:
                return outcome
            if outcome.status is Status.MATCH:
                return self.standings.record_pass(account, outcome, notice)
            return self.standings.record_failure(account, outcome, counted=counted)

        with self._beside_watch(account, purpose), chosen.taken(call, login.wait, title) as routed:
            tracked_gaze = login.see_tracker if has_tracker else None
            observer = extra.observer if extra else Observer
            try:
                outcome = await self.camera.run(login, routed, count, tracked_gaze, observer, recorder)
                if outcome.status is Status.MATCH:
                    await self._require_still_admitted(requester, account, purpose, seat)
            except RefusedError as refusal:
                refusal.outcome = concluded(refusal.outcome)
                raise
            chosen.tell(outcome := concluded(chosen.with_cause(outcome)))
        self._note_verdict(call, account, purpose, chosen, outcome.status)
        return outcome

    def _beside_watch(self, account: Account, purpose: Purpose) -> contextlib.AbstractContextManager[None]:
        if purpose is Purpose.PRACTICE:  # the owner has just given the password
            return self.watches.lending_camera(account, PRACTICE_SECONDS + self.extra_seconds)
        self.watches.note_attempt(account, self.extra_seconds)
        return contextlib.nullcontext()

    async def _require_still_admitted(
        self, requester: Requester, account: Account, purpose: Purpose, before: Seat
    ) -> None:
        """The lid may have shut meanwhile, or the screen been locked."""
        if (await self.callers.require_presence(requester, account)).active != before.active:
            raise RefusedError("The screen was locked, unlocked or switched meanwhile.", Status.CANCELLED)
        if purpose is Purpose.LOGIN:
            self.standings.require_enabled(account)

    def _note_verdict(
        self, call: Call, account: Account, purpose: Purpose, chosen: ChosenDisplay, status: Status
    ) -> None:
        if chosen.agent and chosen.place is Place.LOCKER and status is Status.MATCH:
            self.agents.keep_quiet(chosen.agent.session_path)
        # Anybody can claim to be a locker, or to have checked the password. Neither may help to end a watch.
        if chosen.place is Place.LOCKER:
            call = replace(call, sender="")
        is_claim = purpose is Purpose.SECOND_FACTOR and not self.standings.is_in_good_standing(account)
        if purpose is not Purpose.PRACTICE and not is_claim:
            self.watches.note_verdict(call, account, status)

    def _stored_extras(self, account: Account) -> Stored:
        return self.templates.extras.read(account).values()


def _title(
    place: Place, requester: Requester, account: Account, purpose: Purpose, notice: str, *, recording: bool
) -> str:
    if place is Place.GREETER:  # whose drawer is told no name
        return "gazekey is RECORDING" if recording else f"Log in. {notice}" if notice else "Log in"
    if recording:
        return f"gazekey is RECORDING {account.name}"
    if purpose is Purpose.PRACTICE:
        return "A trial login: nothing is counted or unlocked"
    if place is Place.LOCKER:
        return "Unlock the screen"
    return f"{requester.service or 'gazekey'} is asking for {account.name}"
