"""Rates whose intervals allow for the same people being tried again and again."""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import TypeAlias, TypedDict

import numpy as np
from scipy.special import stdtrit

from gazekey_eval.measures.rates import interval

Pair: TypeAlias = tuple[int, int | None]  # victim and attacker


class Rate(TypedDict):
    count: int
    of: int
    rate: float
    low: float  # 95% interval
    high: float


class Counts:
    """Takes memory for each pair of people, however many attempts they make."""

    def __init__(self) -> None:
        self._tried: Counter[Pair] = Counter()
        self._hit: Counter[Pair] = Counter()

    def add(self, pair: Pair, hit: bool) -> None:
        self._tried[pair] += 1
        if hit:
            self._hit[pair] += 1

    def rate(self, *, independent: bool = False) -> Rate | None:
        """Clopper and Pearson's interval, on as many attempts as these are worth (Korn and Graubard).

        `independent` is for blind attacks, where all chance lies in the engine's own draws.
        """
        hits, tried = self._hit.total(), self._tried.total()
        if not tried:
            return None
        rate = hits / tried
        worth = tried if independent else self._worth(rate)
        low, high = interval(rate * worth, worth)
        return Rate(count=hits, of=tried, rate=rate, low=low, high=high)

    def _worth(self, rate: float) -> float:
        """The number of independent attempts that would vary as much."""
        tried, victims = self._tried.total(), len({victim for victim, _ in self._tried})
        if rate in (0, 1) or victims < 2:
            return len(self._tried)  # nothing shows how alike a pair's attempts are, so each counts once
        by_pair = self._scatter(rate, lambda pair: pair)
        by_victim = self._scatter(rate, lambda pair: pair[0]) * victims / (victims - 1)
        by_attacker = self._scatter(rate, lambda pair: pair if pair[1] is None else pair[1])
        variance = max(by_victim + by_attacker - by_pair, by_victim, by_attacker) / tried**2
        few_people = (stdtrit(tried - 1, 0.975) / stdtrit(victims - 1, 0.975)) ** 2
        worth = min(rate * (1 - rate) / variance, tried) if variance else tried
        return max(float(worth * few_people), min(victims, worth))

    def _scatter(self, rate: float, group_of: Callable[[Pair], Hashable]) -> float:
        surplus: dict[Hashable, float] = {}
        for pair, tried in self._tried.items():
            group = group_of(pair)
            surplus[group] = surplus.get(group, 0) + self._hit[pair] - rate * tried
        return sum(each**2 for each in surplus.values())


def percent(share: float) -> str:
    return f"{np.format_float_positional(round(100 * share, 6), 3, fractional=False, trim='-')}%"


def describe(rate: Rate | None) -> str:
    if rate is None:
        return "no attempts"
    interval = f"{percent(rate['low'])[:-1]}-{percent(rate['high'])}"
    return f"{rate['count']:,} of {rate['of']:,} ({percent(rate['rate'])}; {interval})"
