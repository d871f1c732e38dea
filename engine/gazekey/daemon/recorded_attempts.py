"""Where a recorded attempt waits for root to fetch it."""

import asyncio
import contextlib
import os
import secrets
import zipfile
from collections.abc import Iterator
from pathlib import Path

from gazekey.auth.admission import ROOT
from gazekey.bus.server import Call
from gazekey.capture.attempt_file import AttemptRecorder
from gazekey.common.errors import RefusedError
from gazekey.common.files import DRAFT

KEPT_SECONDS = 60


def require_may_record(call: Call) -> None:
    if call.caller.uid not in (ROOT, os.geteuid()):
        raise RefusedError("Only root may record. Run it with sudo.")


@contextlib.contextmanager
def recorded_attempt(call: Call, folder: Path) -> Iterator[tuple[AttemptRecorder, Path]]:
    """The file is named as a draft, so that the next start removes it if the engine is killed."""
    require_may_record(call)
    path = folder / f"{DRAFT}{secrets.token_hex(8)}.zip"
    path.touch(0o600, exist_ok=False)
    try:
        with zipfile.ZipFile(path, "w") as archive:
            recorder = AttemptRecorder(archive)
            try:
                yield recorder, path
                recorder.finish()
            finally:
                recorder.abandon()
    except BaseException:
        path.unlink()
        raise
    asyncio.get_running_loop().call_later(KEPT_SECONDS, path.unlink, True)
