"""Encrypted files of named arrays, each tied to one user's name and uid.

A file is `gazekey`, a version byte, a 12-byte nonce, and a NumPy archive under AES-256-GCM.
"""

import io
import json
import secrets
import tempfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from gazekey.auth.admission import Account
from gazekey.common.arrays import Array
from gazekey.common.errors import DamagedError, RefusedError
from gazekey.common.files import remove_drafts, write_atomically
from gazekey.common.outcome import Status
from gazekey.store.keys import KEY_FILE, KeyFile, KeySource

MAGIC = b"gazekey"
VERSION = 1
HEADER = MAGIC + bytes([VERSION])
NONCE_BYTES = 12
PROBE_BYTES = 1 << 16  # more than a template of five looks


class Vault:
    def __init__(self, folder: Path, keys: KeySource | None = None) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o700)
        remove_drafts(folder)
        self._folder = folder
        self._cipher = AESGCM((keys or KeyFile(folder / KEY_FILE)).key())

    def path(self, account: Account, kind: str) -> Path:
        return self._folder / f"{account.uid}.{kind}"

    def write(self, account: Account, kind: str, arrays: Mapping[str, Array]) -> None:
        archive, nonce = io.BytesIO(), secrets.token_bytes(NONCE_BYTES)
        np.savez(archive, allow_pickle=False, **arrays)
        sealed = self._cipher.encrypt(nonce, archive.getvalue(), _binding(account, kind))
        write_atomically(self.path(account, kind), HEADER + nonce + sealed)

    def require_room(self) -> None:
        """Only a write tells of a quota or a read-only disk too. This one need never reach the disk."""
        try:
            with tempfile.TemporaryFile(dir=self._folder) as probe:
                probe.write(bytes(PROBE_BYTES))
        except OSError as error:
            message = f"Gaze is off while gazekey cannot write in {self._folder}: {error.strerror}."
            raise RefusedError(message, Status.NO_SPACE) from error

    def read(self, account: Account, kind: str) -> dict[str, Array] | None:
        path = self.path(account, kind)
        if not path.exists():
            return None
        content = path.read_bytes()
        header, body = content[: len(HEADER)], content[len(HEADER) :]
        if header[:-1] == MAGIC and header[-1] > VERSION:
            raise DamagedError(f"{path} was written by a newer gazekey.")
        damaged = DamagedError(f"{path} is damaged, or is not {account.name}'s.")
        if header != HEADER or len(body) < NONCE_BYTES:
            raise damaged
        try:
            archive = self._cipher.decrypt(body[:NONCE_BYTES], body[NONCE_BYTES:], _binding(account, kind))
            loaded = np.load(io.BytesIO(archive), allow_pickle=False)
            return {name: np.asarray(array) for name, array in loaded.items()}
        except Exception as error:  # a wrong tag, or any of the many ways in which an archive can be bad
            raise damaged from error


def _binding(account: Account, kind: str) -> bytes:
    return HEADER + json.dumps([kind, account.name, account.uid]).encode()
