"""Rates whose intervals allow for the same people being tried again and again."""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeAlias, TypedDict

import numpy as np

from gazekey_eval.measures.rates import interval

Pair: TypeAlias = tuple[int, int | None]  # victim and attacker


class Share(TypedDict):
    count: int
    of: int
    rate: float
    low: float  # 95% interval
    high: float


class Rate(Share):
    effective: float  # the independent attempts that these are worth
    least_effective: float  # the same, if each person's attempts had all ended alike


class _Worth(NamedTuple):
    effective: float
    people: float


class Counts:
    """Takes memory for each pair of people, however many attempts they make."""

    def __init__(self) -> None:
        self._tried: Counter[Pair] = Counter()
        self._hit: Counter[Pair] = Counter()

    def add(self, pair: Pair, hits: int, of: int = 1) -> None:
        self._tried[pair] += of
        if hits:
            self._hit[pair] += hits

    def rate(self, *, independent: bool = False) -> Rate | None:
        """Clopper and Pearson's interval, on the effective count (as Korn and Graubard do for surveys).

        `independent` is for blind attacks, where all chance lies in the engine's own draws.
        """
        hits, tried = self._hit.total(), self._tried.total()
        if not tried:
            return None
        rate = hits / tried
        effective, people = (tried, tried) if independent else self._worth(rate)
        low, high = interval(rate * effective, effective)
        return Rate(
            count=hits,
            of=tried,
            rate=rate,
            low=low,
            high=high,
            effective=round(effective, 3),
            least_effective=round(people, 3),
        )

    def _worth(self, rate: float) -> _Worth:
        """The variances between victims and between attackers add up, and both hold that between pairs."""
        victims = self._grouped(rate, lambda pair: pair[0])
        attackers = self._grouped(rate, lambda pair: pair if pair[1] is None else pair[1])
        pairs = self._grouped(rate, lambda pair: pair)
        variances = 1 / victims.effective, 1 / attackers.effective
        variance = max(sum(variances) - 1 / pairs.effective, *variances)
        people = min(victims.people, attackers.people)
        return _Worth(min(max(1 / variance, people), self._tried.total()), people)

    def _grouped(self, rate: float, group_of: Callable[[Pair], Hashable]) -> _Worth:
        """Two more people, one who always gets in and one who never does, stand for those not met."""
        tried_by, hit_by = Counter[Hashable](), Counter[Hashable]()
        for pair, count in self._tried.items():
            tried_by[group_of(pair)] += count
            hit_by[group_of(pair)] += self._hit[pair]
        tried, hit = np.array([(count, hit_by[group]) for group, count in tried_by.items()], float).T
        people = tried.sum() ** 2 / (tried**2).sum()  # fewer, if some were tried more than others (Kish)
        mean = (people * rate + 1) / (people + 2)
        scatter = people * np.average((hit / tried - mean) ** 2, weights=tried) + mean**2 + (1 - mean) ** 2
        share_between_people = scatter / ((people + 2) * mean * (1 - mean))
        return _Worth(float(people / share_between_people), float(people))


def percent(share: float) -> str:
    return f"{np.format_float_positional(round(100 * share, 6), 3, fractional=False, trim='-')}%"


def plural(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def describe(rate: Share | None) -> str:
    if rate is None:
        return "no attempts"
    low = "0" if rate["low"] < 0.001 * rate["rate"] else percent(rate["low"])[:-1]
    return f"{rate['count']:,} of {rate['of']:,} ({percent(rate['rate'])}; {low}-{percent(rate['high'])})"


def describe_effective(rate: Rate | None) -> str:
    return "" if rate is None else f"{rate['effective']:,.1f}".removesuffix(".0")
