"""A user's template: their looks, by name, and the profile of their eye movements."""

from collections.abc import Mapping

import numpy as np

from gazekey.admission import Account
from gazekey.arrays import Array
from gazekey.challenge.look import Look
from gazekey.errors import DamagedError
from gazekey.files import remove_durably
from gazekey.store.vault import Vault
from gazekey.vision.embedding import EMBEDDER

KIND, EYES = "template", "eyes"


class Templates:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault

    def read(self, account: Account) -> dict[str, Look]:
        arrays = self._vault.read(account, KIND)
        if arrays is None:
            return {}
        if arrays["embedder"] != EMBEDDER:
            raise DamagedError(f"{account.name}'s template is for another face model, {arrays['embedder']}.")
        return {
            str(name): Look.from_arrays(
                {key.removeprefix(f"{number}."): part for key, part in arrays.items()}
            )
            for number, name in enumerate(arrays["names"])
        }

    def write(self, account: Account, looks: Mapping[str, Look]) -> None:
        if not looks:
            remove_durably(self._vault.path(account, KIND))
            return
        arrays = {"embedder": np.array(EMBEDDER), "names": np.array(list(looks))}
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
