"""How the daily commands reach the engine and end."""

import asyncio
import os
import pwd
from collections.abc import Awaitable, Callable, Iterable
from typing import Any, NoReturn

import click

from gazekey.bus.client import EngineClient, connect
from gazekey.bus.names import SYSTEM_BUS
from gazekey.cli.output import report
from gazekey.display.terminal import Terminal
from gazekey.errors import BadInputError
from gazekey.interrupts import run_until_signalled
from gazekey.outcome import Outcome, Status

START_SECONDS = 10
ANSWER_SECONDS = 300  # a password prompt and an enrolment
EXIT_STATUS = {Status.MATCH: 0, Status.OK: 0, Status.INVALID: 2}


def default_user() -> str:
    """Under sudo, the one who ran it."""
    return os.environ.get("GAZEKEY_USER") or os.environ.get("SUDO_USER") or pwd.getpwuid(os.getuid()).pw_name


def open_terminal(title: str) -> Terminal:
    return Terminal(os.environ.get("GAZEKEY_TERMINAL", "/dev/tty"), title)


def with_engine(
    work: Callable[[EngineClient], Awaitable[Outcome]], seconds: float | None = ANSWER_SECONDS
) -> Outcome:
    """The environment may name a sandbox's engine: these commands grant nothing."""
    address, uid = os.environ.get("GAZEKEY_BUS", SYSTEM_BUS), os.environ.get("GAZEKEY_ENGINE_UID")
    if uid is not None and not uid.isdecimal():
        raise BadInputError("GAZEKEY_ENGINE_UID must be a number.")

    async def request() -> Outcome:
        async with (
            connect(address, int(uid) if uid else None, START_SECONDS) as engine,
            asyncio.timeout(seconds),
        ):
            return await work(engine)

    return run_until_signalled(request())


def ask(method: str, *arguments: Any, seconds: float = ANSWER_SECONDS) -> Outcome:
    return with_engine(lambda engine: engine.call(method, *arguments), seconds)


def ask_with_dot(title: str, method: str, *arguments: Any) -> Outcome:
    """For a method whose last argument is the display's area."""

    async def work(engine: EngineClient) -> Outcome:
        with open_terminal(title) as terminal, engine.showing(terminal.show):
            return await engine.call(method, *arguments, list(terminal.area))

    return with_engine(work)


def finish(outcome: Outcome, as_json: bool, lines: Iterable[str] | None = None) -> NoReturn:
    facts = {"status": outcome.status, "message": outcome.message, **outcome.details}
    report(as_json, facts, lines or [outcome.message])
    raise click.exceptions.Exit(EXIT_STATUS.get(outcome.status, 1))
