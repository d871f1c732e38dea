"""Errors whose message is meant for the user."""

from gazekey.common.outcome import Outcome, Status


class GazekeyError(Exception):
    """Something could not be done; the message names the cause."""


class BadInputError(GazekeyError):
    """A file, setting or argument is at fault."""


class RefusedError(GazekeyError):
    """Ends a request to the engine early, with an outcome for the caller."""

    def __init__(self, message: str, status: Status = Status.DENIED) -> None:
        super().__init__(message)
        self.outcome = Outcome(status, message)


class CameraError(RefusedError):
    """A sensor is missing, busy or stalled."""

    def __init__(self, message: str, status: Status = Status.NO_CAMERA) -> None:
        super().__init__(message, status)


class DamagedError(RefusedError):
    """Stored data cannot be trusted."""

    def __init__(self, message: str, status: Status = Status.DAMAGED) -> None:
        super().__init__(message, status)


class EngineError(GazekeyError):
    """The engine is absent, silent or not the expected one."""
