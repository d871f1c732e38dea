"""What the engine remembers of a user besides their looks and counters."""

import contextlib
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from gazekey.auth.admission import Account
from gazekey.common.errors import DamagedError
from gazekey.common.files import remove_durably, write_atomically
from gazekey.store.vault import Vault

KIND = "notes"


@dataclass(frozen=True)
class Notes:
    """No decision rests on these, so one that cannot be read or written is only forgotten."""

    failure: str = ""  # why the last attempt failed, if it did
    failed_at: float = 0.0  # Unix time
    knows_of_keyring: bool = False


class UserNotes:
    def __init__(self, vault: Vault, state: Path) -> None:
        self._vault, self._state = vault, state

    def read(self, account: Account) -> Notes:
        with contextlib.suppress(DamagedError, OSError, KeyError):
            parts = self._vault.read(account, KIND) or {}
            return Notes(str(parts["failure"]), float(parts["failed_at"]), bool(parts["knows_of_keyring"]))
        return Notes()

    def write(self, account: Account, notes: Notes) -> None:
        with contextlib.suppress(OSError):
            self._vault.write(account, KIND, {name: np.array(part) for name, part in asdict(notes).items()})

    def is_disabled(self, account: Account) -> bool:
        """By the file's being there, so that no damage to it or to the key turns gaze back on."""
        return self._disabled_mark(account).exists()

    def disable(self, account: Account) -> None:
        write_atomically(self._disabled_mark(account), b"")

    def enable(self, account: Account) -> None:
        remove_durably(self._disabled_mark(account))

    def _disabled_mark(self, account: Account) -> Path:
        """Not in the vault, which is an interim one while the key is locked."""
        return self._state / f"{account.uid}.disabled"
