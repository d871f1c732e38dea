"""Turns the signals that end a process into an exception, so that clean-up runs."""

import asyncio
import signal
from collections.abc import Awaitable

from gazekey.common.outcome import Outcome, Status

ENDING = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)


def run_until_signalled(request: Awaitable[Outcome]) -> Outcome:
    async def guarded() -> Outcome:
        task = asyncio.ensure_future(request)
        for number in ENDING:
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        try:
            return await task
        except asyncio.CancelledError:
            return Outcome(Status.CANCELLED, "Cancelled.")

    return asyncio.run(guarded())
