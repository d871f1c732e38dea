"""Where a recorded attempt waits for root to fetch it."""

import asyncio
import contextlib
import os
import secrets
import zipfile
from collections.abc import Iterator
from pathlib import Path

from gazekey.admission import ROOT
from gazekey.bus.server import Call
from gazekey.errors import RefusedError
from gazekey.files import DRAFT
from gazekey.tape import Tape

KEPT_SECONDS = 60


@contextlib.contextmanager
def taping(call: Call, folder: Path) -> Iterator[tuple[Tape, Path]]:
    """The file is named as a draft, so that the next start removes it if the engine is killed."""
    if call.caller.uid not in (ROOT, os.geteuid()):
        raise RefusedError("Only root may record. Run it with sudo.")
    path = folder / f"{DRAFT}{secrets.token_hex(8)}.zip"
    path.touch(0o600, exist_ok=False)
    try:
        with zipfile.ZipFile(path, "w") as archive:
            yield (tape := Tape(archive)), path
            tape.close()
    except BaseException:
        path.unlink()
        raise
    asyncio.get_running_loop().call_later(KEPT_SECONDS, path.unlink, True)
