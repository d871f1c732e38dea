"""Keeps a caller who asks the same thing without end from filling the log."""

import logging
import time

from gazekey.common.allowance import Allowance

BURST = 30  # identical lines
INTERVAL_SECONDS = 60  # between further ones


class Repeats(logging.Filter):
    """Each text has an allowance of its own, so a flood of refusals hides no other line."""

    def __init__(self) -> None:
        super().__init__()
        self._lines = Allowance(BURST, INTERVAL_SECONDS)

    def filter(self, record: logging.LogRecord) -> bool:
        return self._lines.take(record.getMessage(), time.monotonic()) is not None
