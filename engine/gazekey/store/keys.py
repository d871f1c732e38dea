"""Where the store's key comes from."""

import secrets
from pathlib import Path
from typing import Protocol

from gazekey.common.errors import DamagedError
from gazekey.common.files import write_atomically

KEY_BYTES = 32


class KeySource(Protocol):
    def key(self) -> bytes: ...


class KeyFile:
    """Made at first use."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def key(self) -> bytes:
        if not self._path.exists():
            write_atomically(self._path, secrets.token_bytes(KEY_BYTES))
        if len(key := self._path.read_bytes()) != KEY_BYTES:
            raise DamagedError(f"{self._path} is damaged. Restore it, or delete it and enrol again.")
        return key
