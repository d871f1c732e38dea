"""Opens the store, or an interim one in memory while the TPM does not give up the key.

What is locked stays untouched on the disk, so that it is all there if the TPM returns.
"""

from dataclasses import dataclass
from pathlib import Path

from gazekey.auth.admission import Account
from gazekey.common.errors import DamagedError
from gazekey.common.files import remove_drafts, remove_durably
from gazekey.store.keys import KEY_FILE, Handover, KeyFile, KeyState, is_sealed
from gazekey.store.vault import Vault

LOCKED = "Gaze is off, since the TPM does not unlock your enrolment. Run: gazekey doctor"
INTERIM = "It is kept only until a reboot, since the store is locked. Run: gazekey doctor"


@dataclass(frozen=True)
class LockedStore:
    folder: Path
    cause: KeyState

    @property
    def allows_renewal(self) -> bool:
        """Not for a TPM that merely fails: pulling the plug often enough locks one for some hours."""
        return self.cause in (KeyState.TPM_CLEARED, KeyState.TPM_MISSING)

    def holds(self, account: Account) -> bool:
        return (self.folder / f"{account.uid}.template").exists()

    def delete(self, account: Account) -> None:
        for path in self.folder.glob(f"{account.uid}.*"):
            if path.suffix not in (".ledger", ".lease"):
                remove_durably(path)


def open_store(state: Path, runtime: Path) -> tuple[Vault, LockedStore | None]:
    handover = Handover(runtime)
    if not is_sealed(state):
        return Vault(state), None
    if (cause := handover.report().state).is_locked:
        remove_drafts(state)
        return Vault(handover.interim_store), LockedStore(state, cause)
    if not handover.key_file.exists():
        raise DamagedError(
            f"{state / KEY_FILE} is sealed, and gazekey-key.service has not unsealed it. "
            "See: journalctl -u gazekey-key"
        )
    for path in handover.interim_store.glob("*"):
        path.unlink()
    return Vault(state, KeyFile(handover.key_file)), None
