"""Tables, and the cells that several of them share."""

from collections.abc import Iterable, Sequence

from gazekey_attacks.reports.counts import percent
from gazekey_eval.measures.rates import interval


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def verbatim(text: str) -> str:
    return f"```text\n{text}\n```"


def rate(count: int, of: int) -> str:
    """With the 95% interval for independent trials."""
    low, high = interval(count, of)
    return f"{count:,} of {of:,} ({percent(low)[:-1]}-{percent(high)})"


def against_target(text: str, *, is_met: bool) -> str:
    return text if is_met else f"**{text}**"


def seconds(value: float | None) -> str:
    return "" if value is None else f"{value:.1f} s"
