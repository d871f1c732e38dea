"""A user's profiles, one for each look, and the strangers against whom they are fitted."""

import zipfile
from collections.abc import Mapping

import numpy as np

from gazekey.auth.admission import Account
from gazekey.common.arrays import Array
from gazekey.common.errors import BadInputError
from gazekey.common.files import remove_durably
from gazekey.ma2018.classifier import Svm
from gazekey.ma2018.profile import Profile
from gazekey.ma2018.streams import OTHERS, Streams
from gazekey.store.vault import Vault

KIND = "ma2018"


def read_others(streams: Streams) -> Array:
    """Rendered people x two sittings x features."""
    path = streams.folder / OTHERS
    try:
        with np.load(path) as arrays:
            digest, features = arrays["networks"], arrays["sittings"]
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise BadInputError(f"{path} cannot be loaded: {error}") from error
    if digest != streams.digest:
        raise BadInputError(f"{path} was made with other networks than those beside it.")
    return np.asarray(features, np.float32)


class Profiles:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault

    def read(self, account: Account, digest: str) -> list[Profile]:
        """Those that were made with these networks."""
        return [
            Profile(parts["calibration"], Svm(*(parts[field] for field in Svm._fields)))
            for parts in self._looks(account).values()
            if parts["networks"] == digest
        ]

    def add(self, account: Account, look: str, profile: Profile, digest: str) -> None:
        parts = {"networks": np.array(digest), "calibration": profile.calibration, **profile.svm._asdict()}
        self._write(account, {**self._looks(account), look: parts})

    def keep_only(self, account: Account, looks: Mapping[str, object]) -> None:
        """Keeping none reads nothing, so a damaged file can always be deleted."""
        stored = self._looks(account) if looks else {}
        self._write(account, {look: parts for look, parts in stored.items() if look in looks})

    def _looks(self, account: Account) -> dict[str, dict[str, Array]]:
        looks: dict[str, dict[str, Array]] = {}
        for key, value in (self._vault.read(account, KIND) or {}).items():
            part, look = key.split(":")
            looks.setdefault(look, {})[part] = value
        return looks

    def _write(self, account: Account, looks: Mapping[str, Mapping[str, Array]]) -> None:
        arrays = {f"{part}:{look}": value for look, parts in looks.items() for part, value in parts.items()}
        if arrays:
            self._vault.write(account, KIND, arrays)
        else:
            remove_durably(self._vault.path(account, KIND))
