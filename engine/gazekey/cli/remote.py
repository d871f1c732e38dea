"""How the daily commands reach the engine and end."""

import asyncio
import contextlib
import os
import pwd
from collections.abc import Awaitable, Callable, Iterable
from typing import Any, NoReturn, TypeAlias

import click

from gazekey.bus.client import EngineClient, connect
from gazekey.common.bus_names import SYSTEM_BUS
from gazekey.common.errors import BadInputError, GazekeyError
from gazekey.common.interrupts import run_until_signalled
from gazekey.common.outcome import Outcome, Status
from gazekey.common.output import report
from gazekey.common.stimulus import Area, Drawer
from gazekey.display.terminal import Terminal

START_SECONDS = 10
ANSWER_SECONDS = 300  # a password prompt and an enrolment
EXIT_STATUS = {Status.MATCH: 0, Status.OK: 0, Status.INVALID: 2}

Work: TypeAlias = Callable[[EngineClient], Awaitable[Outcome]]

screen_option = click.option(
    "--screen", metavar="NAME", help="The monitor that the camera is on, such as DP-1."
)


def default_user() -> str:
    """Under sudo, the one who ran it."""
    return os.environ.get("GAZEKEY_USER") or os.environ.get("SUDO_USER") or pwd.getpwuid(os.getuid()).pw_name


def open_terminal(title: str) -> Terminal:
    return Terminal(os.environ.get("GAZEKEY_TERMINAL", "/dev/tty"), title)


async def reach_engine(work: Work, seconds: float | None = ANSWER_SECONDS) -> Outcome:
    """The environment may name a sandbox's engine: these commands grant nothing."""
    address, uid = os.environ.get("GAZEKEY_BUS", SYSTEM_BUS), os.environ.get("GAZEKEY_ENGINE_UID")
    if uid is not None and not uid.isdecimal():
        raise BadInputError("GAZEKEY_ENGINE_UID must be a number.")
    async with connect(address, int(uid) if uid else None, START_SECONDS) as engine, asyncio.timeout(seconds):
        return await work(engine)


def ask(method: str, *arguments: Any, seconds: float = ANSWER_SECONDS) -> Outcome:
    return run_until_signalled(reach_engine(lambda engine: engine.call(method, *arguments), seconds))


async def call_with_dot(engine: EngineClient, title: str, method: str, *arguments: Any) -> Outcome:
    """For a method whose last argument is the display: the user's window, or else this terminal."""
    with contextlib.ExitStack() as stack:
        area = Area(0.0, 0.0)
        with contextlib.suppress(GazekeyError):
            terminal = stack.enter_context(open_terminal(title))
            stack.enter_context(engine.showing(terminal.draw, report=True))
            area = terminal.area
        return await engine.call(method, *arguments, [Drawer.ANY, *area])


def ask_with_dot(title: str, method: str, *arguments: Any) -> Outcome:
    return run_until_signalled(reach_engine(lambda engine: call_with_dot(engine, title, method, *arguments)))


def finish(outcome: Outcome, as_json: bool, lines: Iterable[str] | None = None) -> NoReturn:
    facts = {"status": outcome.status, "message": outcome.message, **outcome.details}
    report(as_json, facts, lines or [outcome.words])
    raise click.exceptions.Exit(EXIT_STATUS.get(outcome.status, 1))
