"""A look as bytes, few enough for one call on the bus."""

import io
import zlib

import numpy as np

from gazekey.auth.look import Look


def look_to_bytes(look: Look) -> bytes:
    np.savez(content := io.BytesIO(), allow_pickle=False, **look.to_arrays())
    return zlib.compress(content.getvalue())


def look_from_bytes(content: bytes) -> Look:
    with np.load(io.BytesIO(zlib.decompress(content)), allow_pickle=False) as arrays:
        return Look.from_arrays(arrays)
