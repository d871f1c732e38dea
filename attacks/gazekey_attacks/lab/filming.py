"""Asks the engine to film one enrolment or attempt."""

import json

from gazekey.auth.look import Look
from gazekey.bus.client import EngineClient
from gazekey.cli.remote import call_with_dot, reach_engine
from gazekey.common.interrupts import run_until_signalled
from gazekey.common.outcome import Outcome, Status

TITLE = "gazekey is RECORDING a lab session"
PART = 6_000  # characters: a message has at most 8 KiB


def parts_of(look: Look) -> list[str]:
    text = json.dumps(look.to_lists())
    return [text[start : start + PART] for start in range(0, len(text), PART)]


def film(user: str, look: Look | None) -> Outcome:
    """An attempt against that look, or without one an enrolment."""

    async def work(engine: EngineClient) -> Outcome:
        for part in parts_of(look) if look else ():
            if (outcome := await engine.call("LabLook", part)).status is not Status.OK:
                return outcome
        return await call_with_dot(engine, TITLE, "LabAttempt" if look else "LabEnroll", user)

    return run_until_signalled(reach_engine(work))
