"""A user's template: their looks, by name, and the profile of their eye movements."""

from collections.abc import Mapping

import numpy as np

from gazekey.auth.admission import Account
from gazekey.auth.look import Look
from gazekey.auth.policy import OUTDATED, STANDARD
from gazekey.common.arrays import Array
from gazekey.common.errors import DamagedError, RefusedError
from gazekey.common.face_model import FACE_MODEL
from gazekey.common.files import remove_durably
from gazekey.common.outcome import Status
from gazekey.store.extras import Extras
from gazekey.store.opening import LOCKED, LockedStore
from gazekey.store.vault import Vault

KIND, EYES = "template", "eyes"


class Templates:
    def __init__(self, vault: Vault, locked: LockedStore | None = None) -> None:
        """With `locked`, the vault is an interim one."""
        self._vault, self.locked = vault, locked
        self.extras = Extras(vault)

    def read(self, account: Account) -> dict[str, Look]:
        arrays = self._vault.read(account, KIND)
        if arrays is None:
            return {}
        return {
            str(name): Look.from_arrays(
                {key.removeprefix(f"{number}."): part for key, part in arrays.items()}
            )
            for number, name in enumerate(arrays["names"])
        }

    def usable(self, account: Account) -> list[Look]:
        """The looks that a face may be compared with. There is at least one."""
        if not (looks := self.read(account)):
            if self.locked and self.locked.holds(account):
                raise DamagedError(LOCKED)
            raise RefusedError("Nothing is enrolled. Run: gazekey enroll", Status.NOT_ENROLLED)
        if not (usable := STANDARD.usable(list(looks.values()))):
            raise RefusedError(OUTDATED, Status.OUTDATED)
        return usable

    def require_room(self) -> None:
        self._vault.require_room()

    def write(self, account: Account, looks: Mapping[str, Look]) -> None:
        if not looks:
            remove_durably(self._vault.path(account, KIND))
            return
        # Version 0.3 refuses a file by this name, and would misread these looks without it.
        arrays = {"embedder": np.array(FACE_MODEL), "names": np.array(list(looks))}
        for number, look in enumerate(looks.values()):
            arrays |= {f"{number}.{key}": part for key, part in look.to_arrays().items()}
        self._vault.write(account, KIND, arrays)

    def has_eyes(self, account: Account) -> bool:
        return self._vault.path(account, EYES).exists()

    def read_eyes(self, account: Account) -> dict[str, Array] | None:
        return self._vault.read(account, EYES)

    def write_eyes(self, account: Account, profile: Mapping[str, Array]) -> None:
        self._vault.write(account, EYES, profile)

    def update_eyes(self, account: Account, profile: Mapping[str, Array]) -> None:
        """A running watch must not bring back what the user has deleted."""
        if self.has_eyes(account):
            self.write_eyes(account, profile)

    def delete_eyes(self, account: Account) -> None:
        remove_durably(self._vault.path(account, EYES))
