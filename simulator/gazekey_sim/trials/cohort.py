"""`gazekey evaluate logins` and `gazekey evaluate watch`: simulated people on rendered video."""

import statistics
from collections.abc import Callable
from typing import Any, TypeVar

import click

from gazekey.common.outcome import Status
from gazekey.common.output import json_option, report
from gazekey.common.stimulus import Area
from gazekey.common.watch_state import State

FIRST_UNSEEN = 100  # the engine was tuned on people below this
T = TypeVar("T")

seed_option = click.option(
    "--seed", type=click.IntRange(0), default=0, help="Chooses the seats, light and targets."
)
jobs_option = click.option("--jobs", type=click.IntRange(1), help="[default: every core]")


def _for_each(people: int, jobs: int | None, trial: Callable[..., T], *arguments: Any) -> list[T]:
    from joblib import Parallel, delayed
    from tqdm import tqdm

    tasks = (delayed(trial)(FIRST_UNSEEN + number, *arguments) for number in range(people))
    return list(
        tqdm(Parallel(jobs or -1, return_as="generator")(tasks), total=people, unit=" people", disable=None)
    )


@click.command()
@click.option("--people", type=click.IntRange(1, 400), default=100, show_default=True)
@click.option(
    "--area",
    type=(click.FloatRange(20, 2000),) * 2,
    default=(310, 174),
    metavar="W H",
    help="The dot's range in mm.  [default: a 14-inch screen]",
)
@seed_option
@jobs_option
@json_option
def logins(people: int, seed: int, area: tuple[float, float], jobs: int | None, as_json: bool) -> None:
    """Enrol simulated people, and let each try one login from another seat in other light."""
    from gazekey_eval.measures.rates import describe
    from gazekey_sim.trials.cohort_trials import first_attempt

    outcomes = _for_each(people, jobs, first_attempt, seed, Area(*area))
    passes: list[Any] = [outcome.details for outcome in outcomes if outcome.status is Status.MATCH]
    failures = [outcome.message for outcome in outcomes if outcome.status is not Status.MATCH]
    facts: dict[str, Any] = {
        "simulated": True,
        "people": people,
        "accepted": len(passes),
        "failures": failures,
    }
    lines = [f"Simulated. Accepted at the first attempt: {describe(len(passes), people)}", *failures]
    if passes:
        seconds = sorted(each["seconds"] for each in passes)
        facts["median_seconds"] = statistics.median(seconds)
        facts["p90_seconds"] = seconds[int(0.9 * len(seconds))]
        facts["median_jumps"] = statistics.median(each["jumps"] for each in passes)
        lines.append(
            "First dot to verdict: median {median_seconds:.2f} s ({median_jumps:g} jumps), "
            "90th percentile {p90_seconds:.2f} s".format_map(facts)
        )
    report(as_json, facts, lines)


@click.command()
@click.option("--people", type=click.IntRange(1, 400), default=10, show_default=True)
@click.option("--hours", type=click.FloatRange(0, 100), default=4, show_default=True, help="For each person.")
@click.option("--takeovers", type=click.IntRange(1, 100), default=10, show_default=True, help="Of each kind.")
@click.option("--security", type=click.Choice(["standard", "strict"]), default="standard", show_default=True)
@seed_option
@jobs_option
@json_option
def watch(
    people: int, hours: float, takeovers: int, security: str, seed: int, jobs: int | None, as_json: bool
) -> None:
    """Watch simulated people at work through a webcam, then let strangers take their seats."""
    from gazekey_sim.trials.cohort_trials import watched_day

    days = _for_each(people, jobs, watched_day, seed, hours, takeovers, security)
    counts = {
        state: sum(day.counts[state] for day in days)
        for state in (State.WARNING, State.CHALLENGE, State.LOCK)
    }
    facts: dict[str, Any] = {
        "simulated": True,
        "security": security,
        "hours": people * hours,
        **{f"{s}s": n for s, n in counts.items()},
    }
    lines = [
        "Simulated, {hours:g} h: {warnings} warnings, {challenges} challenges, {locks} locks".format_map(
            facts
        )
    ]
    for kind in ("ignore", "answer"):
        seconds = sorted(each for day in days for each in day.seconds_to_lock[kind])
        facts[kind] = {
            "takeovers": len(seconds),
            "median_seconds": statistics.median(seconds),
            "worst_seconds": seconds[-1],
        }
        lines.append(
            f"{len(seconds)} strangers who {kind} the challenge: locked after a median "
            f"{statistics.median(seconds):.1f} s, at worst {seconds[-1]:.1f} s"
        )
    report(as_json, facts, lines)
