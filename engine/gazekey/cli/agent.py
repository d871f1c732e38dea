"""`gazekey agent`."""

import asyncio
import os
from functools import partial
from typing import TYPE_CHECKING

import click

from gazekey.cli.remote import finish, reach_engine, screen_option
from gazekey.common.bus_names import SYSTEM_BUS
from gazekey.common.errors import EngineError
from gazekey.common.interrupts import run_until_signalled
from gazekey.common.outcome import Outcome, Status

if TYPE_CHECKING:
    from gazekey.display.window import Window

RETRY_SECONDS = {
    Status.NO_DISPLAY: 0.5,  # the monitors changed
    Status.DENIED: 2,  # this session is not on the screen
    Status.ERROR: 2,  # the engine is restarting
}


@click.command()
@click.option("--user", hidden=True, expose_value=False)  # it draws for the session that it is in
@screen_option
@click.option("--above-lock", is_flag=True, help="Hyprland's layer rule puts it over the lock screen.")
@click.option("--greeter", is_flag=True, help="Serve the login screen, and end at login.")
def agent(screen: str | None, above_lock: bool, greeter: bool) -> None:
    """Show the dot in a full-screen window. Your desktop starts this when you log in."""
    finish(run_until_signalled(_at_greeter(screen) if greeter else _on_desktop(screen, above_lock)), False)


async def _on_desktop(screen: str | None, above_lock: bool) -> Outcome:
    from gazekey.display.window import open_window

    async with open_window(screen) as window:
        return await _serve(window, above_lock or window.above_lock)


async def _at_greeter(screen: str | None) -> Outcome:
    from gazekey.display.greeter import become, wait_for_compositor, wait_for_greeter, wait_for_login
    from gazekey.display.window import open_window

    address = os.environ.get("GAZEKEY_BUS", SYSTEM_BUS)
    greeter = await wait_for_greeter(address)
    await wait_for_compositor()
    async with open_window(screen) as window:
        become(greeter)
        serving = asyncio.create_task(_serve(window, above_lock=True))
        login = asyncio.create_task(wait_for_login(address, greeter))
        try:
            (first, *_), _ = await asyncio.wait([serving, login], return_when=asyncio.FIRST_COMPLETED)
            return first.result() or Outcome(Status.OK, "The login screen has closed.")
        finally:
            serving.cancel()
            login.cancel()
            await asyncio.wait([serving, login])


async def _serve(window: "Window", above_lock: bool) -> Outcome:
    from gazekey.display.agent import lend

    while True:
        try:
            outcome = await reach_engine(partial(lend, window, above_lock=above_lock), seconds=None)
        except EngineError as error:
            outcome = Outcome(Status.ERROR, str(error))
        if outcome.status not in RETRY_SECONDS:
            return outcome
        await asyncio.sleep(RETRY_SECONDS[outcome.status])
