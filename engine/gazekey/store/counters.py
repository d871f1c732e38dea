"""Each user's failed attempts and last password, kept across restarts."""

import contextlib
import threading
import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gazekey.auth.admission import Account, Counters, Limits, is_password_recent, require_attempt_left
from gazekey.common.errors import DamagedError
from gazekey.store.vault import Vault

KIND = "ledger"


class AttemptCounters:
    """Safe to use from several threads."""

    def __init__(self, vault: Vault, limits: Limits, clock: Callable[[], float] = time.time) -> None:
        self._vault, self._limits, self._clock = vault, limits, clock
        self._lock = threading.Lock()

    def read(self, account: Account) -> Counters:
        """Without a sound record, the password is due."""
        with contextlib.suppress(DamagedError):
            arrays = self._vault.read(account, KIND) or {}
            match {name: array.tolist() for name, array in arrays.items() if array.dtype.kind in "if"}:
                case {"failures": int(failures), "password_at": float(password_at)} if failures >= 0:
                    return Counters(failures, password_at)
        return Counters()

    def require_attempt_left(self, account: Account, *, after_password: bool = False) -> Counters:
        counters = self.read(account)
        require_attempt_left(counters, self._limits, self._clock(), after_password=after_password)
        return counters

    def is_password_recent(self, account: Account) -> bool:
        return is_password_recent(self.read(account), self._limits, self._clock())

    def count_attempt(self, account: Account, *, after_password: bool = False) -> None:
        """As a failure, so that killing anything cannot refund it."""
        with self._lock:
            counters = self.require_attempt_left(account, after_password=after_password)
            self._write(account, replace(counters, failures=counters.failures + 1))

    def record_pass(self, account: Account) -> None:
        with self._lock:
            self._write(account, replace(self.read(account), failures=0))

    def record_password(self, account: Account, *, keep_failures: bool = False) -> None:
        with self._lock:
            self._write(account, Counters(self.read(account).failures if keep_failures else 0, self._clock()))

    def open(self, account: Account) -> None:
        """The first enrolment starts the password's clock. Later ones leave it running."""
        if not self._vault.path(account, KIND).exists():
            self.record_password(account)

    def _write(self, account: Account, counters: Counters) -> None:
        password_at = np.array(counters.password_at or 0, float)
        self._vault.write(
            account, KIND, {"failures": np.array(counters.failures), "password_at": password_at}
        )
