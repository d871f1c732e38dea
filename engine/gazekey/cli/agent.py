"""`gazekey agent`."""

import asyncio
from functools import partial

import click

from gazekey.cli.daily import user_option
from gazekey.cli.remote import finish, reach_engine, screen_option
from gazekey.common.errors import EngineError
from gazekey.common.interrupts import run_until_signalled
from gazekey.common.outcome import Outcome, Status

RETRY_SECONDS = 5


@click.command()
@user_option
@screen_option
def agent(user: str, screen: str | None) -> None:
    """Show the dot in a full-screen window. Your desktop starts this when you log in."""
    from gazekey.display.agent import lend
    from gazekey.display.window import open_window

    async def serve() -> Outcome:
        async with open_window(screen) as window:
            while True:  # through restarts and changes of monitor, and until the session is on the screen
                try:
                    outcome = await reach_engine(partial(lend, window, user=user), seconds=None)
                except EngineError as error:
                    outcome = Outcome(Status.ERROR, str(error))
                if outcome.status not in (Status.ERROR, Status.DENIED, Status.NO_DISPLAY):
                    return outcome
                await asyncio.sleep(RETRY_SECONDS)

    finish(run_until_signalled(serve()), as_json=False)
