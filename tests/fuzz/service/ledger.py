"""Whatever a ledger holds, even under the right key, it allows no more attempts than the limit."""

import contextlib
import os

import harness
import numpy as np
from vault import ALICE, STORE, archive, seal

with harness.instrumented():
    from gazekey.auth.admission import Limits
    from gazekey.common.errors import RefusedError
    from gazekey.store.counters import KIND, AttemptCounters

NOW = 1e9
LEDGER = AttemptCounters(STORE, Limits(max_failures=2), lambda: NOW)
TYPES = ["<i8", "<f8", "<u8", "?", "<U2", "<c8", "<i1"]


def arrays(data):
    """Two arrays of the types and shapes that the first bytes choose."""
    choices, values = data.ljust(20, b"\0")[:4], data.ljust(20, b"\0")[4:20]
    for number, name in enumerate(["failures", "password_at"]):
        array = np.frombuffer(values[8 * number :][:8], TYPES[choices[number] % len(TYPES)])
        if shape := choices[2 + number] % 4:
            yield name, array[0, ...] if shape > 1 else array


def test(data):
    STORE.path(ALICE, KIND).write_bytes(
        seal(data if data[:2] == b"PK" else archive(**dict(arrays(data))), KIND)
    )
    allowed = 0
    with contextlib.suppress(RefusedError):
        while allowed <= 2:
            LEDGER.count_attempt(ALICE)
            allowed += 1
    assert allowed <= 2


if __name__ == "__main__":
    os.fsync = lambda _: None  # for speed
    good = archive(failures=np.array(1), password_at=np.array(NOW))
    harness.fuzz(test, [good, bytes([0, 1, 2, 2]) + np.int64(1).tobytes() + np.float64(NOW).tobytes()])
