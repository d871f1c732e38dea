"""Errors whose message is meant for the user."""


class GazekeyError(Exception):
    """Something could not be done; the message names the cause."""


class BadInputError(GazekeyError):
    """A file, setting or argument is at fault."""


class CameraError(GazekeyError):
    """The camera is missing, busy or stalled."""


class DamagedError(GazekeyError):
    """Stored data cannot be trusted."""


class EngineError(GazekeyError):
    """The engine is absent, silent or not the expected one."""
