"""`gazekey evaluate logins` and `gazekey evaluate watch`: simulated people on rendered video."""

import statistics
from collections.abc import Callable
from typing import Any, TypeVar

import click

from gazekey.common.outcome import Status
from gazekey.common.output import NumberRange, json_option, report
from gazekey.common.stimulus import Area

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
@click.option(
    "--hours", type=NumberRange(0, 100), default=0.25, show_default=True, help="For each, on video."
)
@click.option(
    "--signal-hours",
    type=NumberRange(0, 1000),
    default=0,
    help="More for each, from what the video showed. They cost far less.",
)
@click.option(
    "--veils", type=click.IntRange(1, 100), default=4, show_default=True, help="Light checks for each."
)
@click.option("--takeovers", type=click.IntRange(0, 100), default=2, show_default=True, help="Of each kind.")
@click.option("--security", type=click.Choice(["standard", "strict"]), default="standard", show_default=True)
@click.option("--condition", default="ordinary", show_default=True, help="The room and the laptop.")
@seed_option
@jobs_option
@json_option
def watch(
    people: int,
    hours: float,
    signal_hours: float,
    veils: int,
    takeovers: int,
    security: str,
    condition: str,
    seed: int,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Watch simulated people at work through a webcam, then let strangers take their seats."""
    from gazekey_sim.trials import cohort_trials, watch_report
    from gazekey_sim.trials.signal_desk import Measured
    from gazekey_sim.video.conditions import CONDITIONS

    if condition not in CONDITIONS:
        raise click.BadParameter(f"choose from: {', '.join(CONDITIONS)}", param_hint="--condition")
    if signal_hours and not hours:
        raise click.BadParameter("they are made from hours on video", param_hint="--signal-hours")
    plan = cohort_trials.Plan(seed, security, condition, signal_hours)
    days = _for_each(people, jobs, cohort_trials.watched_day, plan, hours, veils, takeovers)
    measured = Measured()
    for day in days:
        measured.merge(day.measured)
    looks = {FIRST_UNSEEN + number: day.look for number, day in enumerate(days)}
    more = _for_each(people, jobs, cohort_trials.signal_hours, plan, looks, measured)
    report(as_json, *watch_report.describe(plan, days, people * hours, more))
