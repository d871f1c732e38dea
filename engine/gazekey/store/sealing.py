"""Root's side of the key: seals it where there is a TPM, and unseals it before each start of the engine.

The engine owns the folders read here, so no link in them is followed.
"""

import os
import secrets
import stat
import time
from pathlib import Path
from typing import BinaryIO

from gazekey.common.errors import BadInputError, DamagedError
from gazekey.common.files import remove_durably, write_atomically
from gazekey.store.keys import KEY_BYTES, KEY_FILE, Handover, KeyReport, KeyState, is_sealed
from gazekey.store.tpm import Tpm, TpmError

DRIVER_SECONDS = 10  # at boot the TPM's driver may load after us
MAX_FILE_BYTES = 64 << 20


def hand_over(state: Path, handover: Handover, tpm: Tpm) -> KeyReport:
    handover.clear()
    key = None
    if is_sealed(state):
        report, key = _unseal(_read(state / KEY_FILE), tpm)
    elif not tpm.is_present():
        report = KeyReport(KeyState.PLAIN)
    else:
        try:
            report, key = KeyReport(KeyState.UNSEALED), _seal(state, tpm)
        except (TpmError, OSError) as error:  # a full disk too: the plain key still serves
            report = KeyReport(KeyState.PLAIN, str(error))
    handover.leave(report, key)
    return report


def give_up_locked_key(state: Path, handover: Handover, tpm: Tpm) -> list[int]:
    """Makes the interim store the real one, with the engine stopped. Returns the uids left with no look."""
    if not handover.report().state.is_locked:
        raise BadInputError("The key is not locked, so there is nothing to reset.")
    kept = {path.name: _read(path) for path in handover.interim_store.glob("[0-9]*")}
    interim_key = handover.interim_store / KEY_FILE
    key = _read(interim_key) if interim_key.exists() else secrets.token_bytes(KEY_BYTES)
    stored_key = tpm.seal(key) if tpm.is_present() else key
    lost = [path for path in state.glob("[0-9]*") if path.name not in kept and path.suffix != ".lease"]
    owner = state.stat()
    for path in lost:
        remove_durably(path)
    for name, content in (*kept.items(), (KEY_FILE, stored_key)):  # the key last, so this can be run again
        write_atomically(state / name, content)
        os.chown(state / name, owner.st_uid, owner.st_gid, follow_symlinks=False)
    handover.clear()
    return sorted(int(path.stem) for path in lost if path.suffix == ".template")


def _seal(state: Path, tpm: Tpm) -> bytes:
    """One rename turns the plain key into the sealed one, so a crash leaves either."""
    path = state / KEY_FILE
    if not os.path.lexists(path):
        state.mkdir(0o700, parents=True, exist_ok=True)
        write_atomically(path, tpm.seal(key := secrets.token_bytes(KEY_BYTES)))
        return key
    with _open(path, os.O_RDWR) as plain:
        if len(key := plain.read(MAX_FILE_BYTES)) != KEY_BYTES:
            raise DamagedError(f"{path} is damaged. Restore it, or delete it and enrol again.")
        write_atomically(path, tpm.seal(key))
        # The old file has no name now, but its block would stay on the disk.
        os.pwrite(plain.fileno(), bytes(KEY_BYTES), 0)
        os.fsync(plain.fileno())
    return key


def _unseal(sealed: bytes, tpm: Tpm) -> tuple[KeyReport, bytes | None]:
    deadline = time.monotonic() + DRIVER_SECONDS
    while not tpm.is_present():
        if time.monotonic() > deadline:
            return KeyReport(KeyState.TPM_MISSING), None
        time.sleep(0.1)
    # "Cleared" lets second-factor users enrol again, so a passing fault must not look like it.
    for _ in range(2):
        try:
            return KeyReport(KeyState.UNSEALED), tpm.unseal(sealed)
        except TpmError as error:
            refusal = str(error)
        try:
            tpm.seal(b"probe")
        except TpmError as error:
            return KeyReport(KeyState.TPM_FAILING, str(error)), None
    return KeyReport(KeyState.TPM_CLEARED, refusal), None


def _read(path: Path) -> bytes:
    with _open(path, os.O_RDONLY) as file:
        return file.read(MAX_FILE_BYTES)


def _open(path: Path, access: int) -> BinaryIO:
    descriptor = os.open(path, access | os.O_NOFOLLOW | os.O_NONBLOCK)
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise DamagedError(f"{path} is not a regular file.")
    return os.fdopen(descriptor, "rb")
