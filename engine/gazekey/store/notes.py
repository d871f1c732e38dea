"""What the engine remembers of a user besides their looks and counters."""

import contextlib
from dataclasses import asdict, dataclass

import numpy as np

from gazekey.auth.admission import Account
from gazekey.common.errors import DamagedError
from gazekey.common.files import remove_durably, write_atomically
from gazekey.store.vault import Vault

KIND, DISABLED = "notes", "disabled"


@dataclass(frozen=True)
class Notes:
    """No decision rests on these, so one that cannot be read or written is only forgotten."""

    failure: str = ""  # why the last attempt failed, if it did
    failed_at: float = 0.0  # Unix time
    knows_of_keyring: bool = False


class UserNotes:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault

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
        return self._vault.path(account, DISABLED).exists()

    def disable(self, account: Account) -> None:
        write_atomically(self._vault.path(account, DISABLED), b"")

    def enable(self, account: Account) -> None:
        remove_durably(self._vault.path(account, DISABLED))
