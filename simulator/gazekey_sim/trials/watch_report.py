"""What `gazekey evaluate watch` prints."""

import statistics
from collections import Counter
from collections.abc import Sequence
from typing import Any

from gazekey.watch.proofs import Proofs
from gazekey_sim.trials.cohort_trials import Day, Plan

ASKED = ("warning", "challenge", "lock", "veil")


def describe(
    plan: Plan, days: Sequence[Day], hours: float, more: Sequence[Counter[str]]
) -> tuple[dict[str, Any], list[str]]:
    """As JSON's facts, and as lines."""
    signal_hours = len(days) * plan.signal_hours
    video, signal = _costs([day.counts for day in days], hours), _costs(more, signal_hours)
    needed = Counter(_veils_needed(veils) for day in days for veils in day.measured.veils)
    light = {
        "sittings": needed.total(),
        "by_veil": [needed[1], needed[2], needed[3]],
        "unanswered": needed[0],
    }
    facts = {
        "simulated": True,
        "security": plan.security,
        "condition": plan.condition,
        **video,
        "signal": signal,
        "light": light,
    }
    costs = "{hours:g} h: {warnings} warnings, {challenges} challenges, {locks} locks, {veils} veils"
    lines = [
        f"Simulated, {costs.format_map(video)}",
        *([f"At signal level, {costs.format_map(signal)}"] if signal_hours else []),
        f"The light in {needed.total()} sittings: {needed[1]} answered the first veil, "
        f"{needed[2]} the second, {needed[3]} the third, and {needed[0]} none",
    ]
    for kind in ("ignore", "answer"):
        if seconds := sorted(each for day in days for each in day.seconds_to_lock[kind]):
            median = statistics.median(seconds)
            facts[kind] = {"takeovers": len(seconds), "median_seconds": median, "worst_seconds": seconds[-1]}
            lines.append(
                f"{len(seconds)} strangers who {kind} the challenge: locked after a median "
                f"{median:.1f} s, at worst {seconds[-1]:.1f} s"
            )
    return facts, lines


def _costs(counts: Sequence[Counter[str]], hours: float) -> dict[str, float]:
    return {"hours": hours, **{f"{name}s": sum(each[name] for each in counts) for name in ASKED}}


def _veils_needed(veils: Sequence[float | None]) -> int:
    """Zero if all of them are not enough."""
    proofs = Proofs()
    proofs.note_break()
    for count, evidence in enumerate(veils, 1):
        proofs.see_light(0, evidence or 0)
        if proofs.is_lit:
            return count
    return 0
