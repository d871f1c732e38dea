"""Shares something out, so that no one taker can use it all."""

from collections.abc import Hashable


class Allowance:
    """Each key gets `burst` turns at once, and then one every `interval` seconds."""

    def __init__(self, burst: int, interval: float, longest_wait: float = 0) -> None:
        self._credit, self._interval, self._longest_wait = (burst - 1) * interval, interval, longest_wait
        self._repaid_at: dict[Hashable, float] = {}

    def take(self, key: Hashable, now: float) -> float | None:
        """The seconds until this turn; or None, and no turn, if that is too long a wait."""
        if key not in self._repaid_at:
            self._repaid_at = {other: time for other, time in self._repaid_at.items() if time > now}
        owed = max(self._repaid_at.get(key, now) - now, 0)
        if (wait := max(owed - self._credit, 0)) > self._longest_wait:
            return None
        self._repaid_at[key] = now + owed + self._interval
        return wait
