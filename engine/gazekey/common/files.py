"""Writing that survives a kill or a power cut."""

import os
import tempfile
from pathlib import Path

DRAFT = ".draft-"


def write_atomically(path: Path, content: bytes, mode: int = 0o600) -> None:
    """Leave either the old file or the whole new one, on disk before this returns."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=DRAFT)
    try:
        with os.fdopen(descriptor, "wb") as file:
            os.fchmod(descriptor, mode)
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    _sync_folder(path)


def remove_durably(path: Path) -> None:
    """A power cut after this returns cannot bring the file back."""
    path.unlink(missing_ok=True)
    _sync_folder(path)


def remove_drafts(folder: Path) -> None:
    """Those of killed writers. Nobody else may be writing in the folder."""
    for draft in folder.glob(f"{DRAFT}*"):
        draft.unlink(missing_ok=True)


def _sync_folder(path: Path) -> None:
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
