"""The face models. The engine starts without them, and takes them up once root has fetched them."""

import contextlib
import logging
from pathlib import Path

from gazekey.common.errors import DamagedError
from gazekey.models.networks import Networks

log = logging.getLogger(__name__)


class LoadedModels:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._networks: Networks | None = None
        self._load()

    def problem(self) -> str:
        """Empty if they are loaded. Checking them is slow, so it waits for a change in their folder."""
        if self._networks is None and self._changed_at() != self._tried_at:
            self._load()
        return "" if self._networks else self._problem

    def require(self) -> Networks:
        problem = self.problem()
        if self._networks is None:
            raise DamagedError(problem)
        return self._networks

    def _load(self) -> None:
        self._tried_at = self._changed_at()
        try:
            self._networks = Networks(self._folder)
        except DamagedError as error:
            cause = str(error).partition(" Run: ")[0]
            self._problem = f"{cause} Run: sudo gazekey models fetch --to {self._folder}"
            log.warning("%s", self._problem)

    def _changed_at(self) -> int:
        with contextlib.suppress(OSError):
            return self._folder.stat().st_ctime_ns
        return 0
