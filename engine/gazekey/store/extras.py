"""What the extra method stores with each look. It goes when the look does, also with that method off."""

from collections.abc import Collection, Mapping

from gazekey.auth.admission import Account
from gazekey.common.arrays import Array
from gazekey.common.files import remove_durably
from gazekey.store.vault import Vault

KIND = "ma2018"


class Extras:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault

    def read(self, account: Account) -> dict[str, dict[str, Array]]:
        """By the look's name."""
        looks: dict[str, dict[str, Array]] = {}
        for key, value in (self._vault.read(account, KIND) or {}).items():
            part, look = key.split(":")
            looks.setdefault(look, {})[part] = value
        return looks

    def add(self, account: Account, look: str, arrays: Mapping[str, Array]) -> None:
        self._write(account, {**self.read(account), look: arrays})

    def keep_only(self, account: Account, looks: Collection[str]) -> None:
        """Keeping none reads nothing, so a damaged file can always be deleted."""
        stored = self.read(account) if looks else {}
        self._write(account, {look: parts for look, parts in stored.items() if look in looks})

    def _write(self, account: Account, looks: Mapping[str, Mapping[str, Array]]) -> None:
        arrays = {f"{part}:{look}": value for look, parts in looks.items() for part, value in parts.items()}
        if arrays:
            self._vault.write(account, KIND, arrays)
        else:
            remove_durably(self._vault.path(account, KIND))
