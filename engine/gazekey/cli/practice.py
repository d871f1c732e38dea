"""`gazekey practice`."""

from collections.abc import Iterator

import click

from gazekey.cli.daily import LOGIN_BRIEFING, brief, user_option
from gazekey.cli.remote import ask_with_dot, finish
from gazekey.common.outcome import Outcome
from gazekey.common.output import json_option

BRIEFING = "Sit as you usually do, and follow the dot with your eyes for ten seconds."


@click.command()
@user_option
@click.option(
    "--login",
    is_flag=True,
    help="Try a whole login, with the face and the spoof checks. Takes your password.",
)
@json_option
def practice(user: str, login: bool, as_json: bool) -> None:
    """See your framing, your light and how well your eyes follow.

    It counts no failure and unlocks nothing. Without --login it does not look at who you are.
    """
    brief(user, LOGIN_BRIEFING if login else BRIEFING)
    outcome = ask_with_dot("gazekey: practice", "PracticeLogin" if login else "Practice", user)
    finish(outcome, as_json, list(_lines(outcome)))


def _lines(outcome: Outcome) -> Iterator[str]:
    yield outcome.message
    if "quality" not in (details := outcome.details):
        return
    reaction = f", {details['reaction_ms']} ms behind the dot" if "reaction_ms" in details else ""
    yield f"Framing    {details['framing'] or 'Good'}"
    yield f"Distance   About {int(str(details['distance_mm'])) // 10} cm"
    yield f"Light      {details['brightness']} of 255 on your face"
    yield f"Eyes       Within {details['error_deg']:.1f} degrees{reaction}"
