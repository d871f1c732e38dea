"""Error rates with their counts and intervals."""

from scipy.special import betaincinv


def interval(count: float, trials: float) -> tuple[float, float]:
    """The exact 95% interval of a rate, for independent trials (Clopper and Pearson)."""
    low = betaincinv(count, trials - count + 1, 0.025) if count else 0
    high = betaincinv(count + 1, trials - count, 0.975) if count < trials else 1
    return float(low), float(high)


def describe(count: int, trials: int) -> str:
    low, high = interval(count, trials)
    share = 100 * count / max(trials, 1)
    return f"{count:,} of {trials:,} ({share:.3g}%; 95% interval {100 * low:.3g}-{100 * high:.3g}%)"
