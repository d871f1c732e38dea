"""Lets a second-factor user whose looks are all outdated, or lost with the TPM, enrol again.

They can pass neither sudo nor polkit, which both end in gaze. So root's word that it has accepted their
password at the seat stands in for polkit's answer, once. PAM itself still refuses them.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable

from gazekey.auth.admission import Account

RENEWAL_SECONDS = 120
HOW = "Your password now allows one enrolment: within two minutes, and without sudo, run: gazekey enroll"
RENEW_NOW = f"Your enrolment is from an older gazekey. {HOW}"
RENEW_LOCKED = f"The TPM does not unlock your enrolment. {HOW}"


class Renewals:
    def __init__(self, clock: Callable[[], float] = lambda: time.clock_gettime(time.CLOCK_BOOTTIME)) -> None:
        self._clock = clock  # which runs on through a suspend
        self._allowed_at: dict[Account, float] = {}
        self._news = defaultdict[Account, asyncio.Event](asyncio.Event)

    def allow(self, account: Account) -> None:
        self._allowed_at[account] = self._clock()
        self._news[account].set()

    def withdraw(self, account: Account) -> None:
        self._allowed_at.pop(account, None)

    def take(self, account: Account) -> bool:
        allowed_at = self._allowed_at.pop(account, None)
        return allowed_at is not None and self._clock() - allowed_at < RENEWAL_SECONDS

    async def wait_and_take(self, account: Account) -> None:
        while not self.take(account):
            self._news[account].clear()
            await self._news[account].wait()
