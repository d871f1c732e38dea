"""Where the store's key comes from: the file `key`, which holds it plain or sealed to the TPM."""

import json
import secrets
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, Protocol

from gazekey.common.errors import DamagedError
from gazekey.common.files import write_atomically

KEY_BYTES = 32  # a longer file is a sealed key
KEY_FILE = "key"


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


class KeyState(StrEnum):
    PLAIN = "plain"
    UNSEALED = "unsealed"
    TPM_CLEARED = "tpm-cleared"  # or replaced: it works, and does not know the key
    TPM_MISSING = "tpm-missing"
    TPM_FAILING = "tpm-failing"

    @property
    def is_locked(self) -> bool:
        return self not in (KeyState.PLAIN, KeyState.UNSEALED)


class KeyReport(NamedTuple):
    state: KeyState
    cause: str = ""  # in systemd's words


@dataclass(frozen=True)
class Handover:
    """What root's unit leaves for the engine, which has no access to the TPM. It lies in memory."""

    runtime: Path

    @property
    def key_file(self) -> Path:
        return self._folder / KEY_FILE

    @property
    def interim_store(self) -> Path:
        """Takes the store's place while the key is locked."""
        return self.runtime / "users"

    def report(self) -> KeyReport:
        try:
            state, cause = json.loads((self._folder / "report").read_bytes())
        except FileNotFoundError:
            return KeyReport(KeyState.PLAIN)
        return KeyReport(KeyState(state), cause)

    def clear(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        for name in ("report", KEY_FILE):
            (self._folder / name).unlink(missing_ok=True)

    def leave(self, report: KeyReport, key: bytes | None) -> None:
        if key:
            write_atomically(self.key_file, key, 0o640)  # the unit's group is the engine's
        write_atomically(self._folder / "report", json.dumps(report).encode(), 0o644)

    @property
    def _folder(self) -> Path:
        return self.runtime / "unsealed"


def is_sealed(state: Path) -> bool:
    path = state / KEY_FILE
    return path.exists() and path.stat().st_size > KEY_BYTES
