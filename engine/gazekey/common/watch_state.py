"""What a watch is doing. No NumPy: the watcher's display imports this."""

from enum import StrEnum

HEARTBEAT_SECONDS = 1.0  # between signals to the display, and between reads of logind
MAX_PAUSE_SECONDS = 4 * 3600  # chosen: half a working day


class State(StrEnum):
    WATCHING = "watching"
    PAUSED = "paused"  # nothing is checked
    WARNING = "warning"  # nobody is seen
    CHALLENGE = "challenge"  # waiting for a key, then for the dot to be followed
    PASSWORD = "password"  # the same without a camera
    LOCK = "lock"  # wanted, and not yet confirmed
    LOCKED = "locked"  # as the session claims
    NOT_LOCKED = "not-locked"  # no locker confirmed
