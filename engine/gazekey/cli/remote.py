"""How the daily commands reach the engine and end."""

import asyncio
import contextlib
import os
import pwd
from collections.abc import Iterable
from typing import Any, NoReturn

import click

from gazekey.bus.client import connect
from gazekey.bus.names import SYSTEM_BUS
from gazekey.cli.output import report
from gazekey.display.terminal import Terminal
from gazekey.errors import BadInputError
from gazekey.interrupts import run_until_signalled
from gazekey.outcome import Outcome, Status

START_SECONDS = 10
EXIT_STATUS = {Status.MATCH: 0, Status.OK: 0, Status.INVALID: 2}


def default_user() -> str:
    """Under sudo, the one who ran it."""
    return os.environ.get("GAZEKEY_USER") or os.environ.get("SUDO_USER") or pwd.getpwuid(os.getuid()).pw_name


def open_terminal(title: str) -> Terminal:
    return Terminal(os.environ.get("GAZEKEY_TERMINAL", "/dev/tty"), title)


def ask(
    method: str,
    signature: str,
    *arguments: Any,
    terminal: Terminal | None = None,
    seconds: float | None = 300,
) -> Outcome:
    """The environment may name a sandbox's engine: these commands grant nothing."""
    uid = os.environ.get("GAZEKEY_ENGINE_UID")
    if uid is not None and not uid.isdecimal():
        raise BadInputError("GAZEKEY_ENGINE_UID must be a number.")

    async def request() -> Outcome:
        address = os.environ.get("GAZEKEY_BUS", SYSTEM_BUS)
        async with (
            connect(address, int(uid) if uid else None, START_SECONDS) as engine,
            asyncio.timeout(seconds),
        ):
            with (
                terminal or contextlib.nullcontext(),
                engine.showing(terminal.show if terminal else lambda _: None),
            ):
                return await engine.call(method, signature, *arguments)

    return run_until_signalled(request())


def finish(outcome: Outcome, as_json: bool, lines: Iterable[str] | None = None) -> NoReturn:
    facts = {"status": outcome.status, "message": outcome.message, **outcome.details}
    report(as_json, facts, lines or [outcome.message])
    raise click.exceptions.Exit(EXIT_STATUS.get(outcome.status, 1))
