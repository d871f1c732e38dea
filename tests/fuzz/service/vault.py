"""A template opens or is refused by name: as the bytes on disk, and as an archive under the right key."""

import io

import harness
import numpy as np

with harness.instrumented():
    from gazekey.auth.admission import Account
    from gazekey.common.errors import DamagedError
    from gazekey.store import vault

ALICE = Account("alice", 1000)
STORE = vault.Vault(harness.FOLDER / "state")


def seal(archive, kind):
    nonce = bytes(vault.NONCE_BYTES)
    return vault.HEADER + nonce + STORE._cipher.encrypt(nonce, archive, vault._binding(ALICE, kind))


def archive(**arrays):
    np.savez(content := io.BytesIO(), **arrays)
    return content.getvalue()


ARCHIVE = archive(names=np.array(["plain"]), weights=np.eye(2))
WHOLE = seal(ARCHIVE, "template")


def opens(content):
    path = STORE.path(ALICE, "template")
    path.write_bytes(content)
    try:
        arrays = STORE.read(ALICE, "template")
    except DamagedError as error:
        if str(path) not in str(error):
            raise
        return False
    assert all(isinstance(array, np.ndarray) for array in arrays.values())
    return True


def test(data):
    assert opens(data) is (data == WHOLE)
    assert opens(seal(data, "template")) or data != ARCHIVE


if __name__ == "__main__":
    harness.fuzz(test, [WHOLE, ARCHIVE])
