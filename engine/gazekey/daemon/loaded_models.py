"""The face models. The engine starts without them, and takes them up once root has fetched them."""

import contextlib
import ctypes
import gc
import logging
import threading
import weakref
from pathlib import Path

from gazekey.common.errors import DamagedError
from gazekey.models import catalogue
from gazekey.models.networks import Networks

KEPT_SECONDS = 30  # after their last use. They hold 140 MB, and load in under 0.2 s.

log = logging.getLogger(__name__)


class LoadedModels:
    """In memory only while they are in use."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._networks: Networks | None = None
        self._timer: threading.Timer | None = None
        self._check()

    def problem(self) -> str:
        """Empty if they are sound. Checking them is slow, so it waits for a change in their folder."""
        if self._problem and self._changed_at() != self._checked_at:
            self._check()
        return self._problem

    def require(self) -> None:
        if problem := self.problem():
            raise DamagedError(problem)

    def networks(self) -> Networks:
        """This may load them, so keep it off the event loop."""
        with self._lock:
            try:
                self._networks = self._networks or Networks(self._folder)
            except DamagedError as error:
                self._note(error)
                raise DamagedError(self._problem) from error
            self._unload_later()
            return self._networks

    def _unload_later(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(KEPT_SECONDS, self._unload)
        self._timer.daemon = True
        self._timer.start()

    def _unload(self) -> None:
        with self._lock:
            if self._networks is None:
                return
            in_use, self._networks = weakref.ref(self._networks), None
            gc.collect()
            self._networks = in_use()
            if self._networks:  # by a watch, or a long enrolment
                self._unload_later()
            else:
                _return_free_memory()

    def _check(self) -> None:
        self._checked_at, self._problem = self._changed_at(), ""
        try:
            for model in (catalogue.DETECTOR, catalogue.MESH, catalogue.IRIS):
                catalogue.read_model(self._folder, model)
            catalogue.read_embedder(self._folder)
        except DamagedError as error:
            self._note(error)

    def _note(self, error: DamagedError) -> None:
        cause = str(error).partition(" Run: ")[0]
        self._problem = f"{cause} Run: sudo gazekey models fetch --to {self._folder}"
        log.warning("%s", self._problem)

    def _changed_at(self) -> int:
        with contextlib.suppress(OSError):
            return self._folder.stat().st_ctime_ns
        return 0


def _return_free_memory() -> None:
    ctypes.CDLL(None).malloc_trim(0)  # glibc keeps it otherwise
