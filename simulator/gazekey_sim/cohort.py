"""`gazekey evaluate logins`: simulated people enrol, then log in from another seat in other light."""

import functools
import statistics
from typing import TYPE_CHECKING, Any

import click

from gazekey.cli.output import json_option, report
from gazekey.outcome import Outcome, Status
from gazekey.stimulus import Area

if TYPE_CHECKING:
    from gazekey.models.networks import Networks

FIRST_UNSEEN = 100  # the engine was tuned on people below this


@functools.cache
def _networks() -> "Networks":
    from gazekey.models.catalogue import default_folder
    from gazekey.models.networks import Networks

    return Networks(default_folder())


def first_attempt(person: int, seed: int, area: Area) -> Outcome:
    """The login's outcome, or the enrolment's if that failed."""
    from gazekey.vision.observer import Observer
    from gazekey_sim.actors import genuine
    from gazekey_sim.visit import Visit

    look, outcome = Visit(genuine, person, [seed, 0, 3], area=area).enrol(Observer(_networks()))
    return (
        Visit(genuine, person, [seed, 1, 3], area=area).log_in(Observer(_networks()), look)
        if look
        else outcome
    )


@click.command()
@click.option("--people", type=click.IntRange(1, 400), default=100, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, help="Chooses the seats, light and targets.")
@click.option(
    "--area",
    type=(click.FloatRange(20, 2000),) * 2,
    default=(310, 174),
    metavar="W H",
    help="The dot's range in mm.  [default: a 14-inch screen]",
)
@click.option("--jobs", type=click.IntRange(1), help="[default: every core]")
@json_option
def logins(people: int, seed: int, area: tuple[float, float], jobs: int | None, as_json: bool) -> None:
    """Enrol simulated people on rendered video, and let each try one login."""
    from joblib import Parallel, delayed
    from tqdm import tqdm

    from gazekey.evaluation.rates import describe

    tasks = (delayed(first_attempt)(FIRST_UNSEEN + number, seed, Area(*area)) for number in range(people))
    running = Parallel(jobs or -1, return_as="generator")(tasks)
    outcomes: list[Outcome] = list(tqdm(running, total=people, unit=" people", disable=None))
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
