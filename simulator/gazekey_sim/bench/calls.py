"""Times the D-Bus calls that need no person. Ten times the size is ten callers at once, with five looks."""

import asyncio
import contextlib
import os
import statistics
import time
from collections.abc import AsyncIterator, Iterator
from typing import Any

from gazekey.bus.client import EngineClient, connect, this_process
from gazekey.common.outcome import Status
from gazekey.daemon.enrolments import MAX_LOOKS
from gazekey.store.templates import Templates
from gazekey_sim.bench.service import REPEATS, Times
from gazekey_sim.sandbox.sandbox import Sandbox

CALLERS = 10
USER = "alice"
CALLS: dict[str, list[Any]] = {
    "Check": [USER, this_process(), ["caller", 310.0, 174.0]],
    "Status": [USER],
    "List": [USER],
    "ConfirmPassword": [USER, False],
    "AnswerDisplay": [True],
    "Disable": [USER],
    "Enable": [USER],
    "Delete": [USER, "spare"],
    "PauseWatch": [USER, 60, False],
    "ResumeWatch": [USER],
    "StopWatch": [USER],
}


def quick(box: Sandbox) -> Iterator[tuple[str, Times]]:
    for method in CALLS:
        box.restart_engine()
        yield method, asyncio.run(_times(box, method))
    Templates(box.vault).write(box.alice, {"look-1": box.look})


async def _times(box: Sandbox, method: str) -> Times:
    async with connect(box.address, os.geteuid(), 10) as engine:

        async def milliseconds(callers: int, looks: int) -> float:
            names = [*(f"look-{number}" for number in range(1, looks)), "spare"]
            Templates(box.vault).write(box.alice, dict.fromkeys(names, box.look))
            async with _watching(engine) if "Watch" in method else contextlib.nullcontext():
                began = time.perf_counter()
                await asyncio.gather(*(engine.call(method, *CALLS[method]) for _ in range(callers)))
                return 1000 * (time.perf_counter() - began)

        cold = await milliseconds(1, 2)
        warm = statistics.median([await milliseconds(1, 2) for _ in range(REPEATS)])
        return Times(cold, warm, await milliseconds(CALLERS, MAX_LOOKS))


@contextlib.asynccontextmanager
async def _watching(engine: EngineClient) -> AsyncIterator[None]:
    watch = asyncio.create_task(engine.call("Watch", USER))
    while not watch.done() and (await engine.call("ResumeWatch", USER)).status is not Status.OK:
        await asyncio.sleep(0.01)
    yield
    await engine.call("StopWatch", USER)
    await watch
