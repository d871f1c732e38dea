"""The interface's methods for `gazekey lab`: the real enrolment and login, filmed, with nothing at stake.

It is given no templates, counters or watches, so it can neither read nor change them. A verdict goes only
into the file, never into the answer.
"""

import importlib.metadata
import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gazekey.auth.enrolment import Enrolment
from gazekey.auth.login import Login
from gazekey.auth.look import Look
from gazekey.auth.policy import LEVELS, STANDARD
from gazekey.bus.server import Call, Handler
from gazekey.capture.attempt_file import AttemptRecorder
from gazekey.capture.spare_dots import WithSpareDots
from gazekey.common.errors import RefusedError
from gazekey.common.outcome import Detail, Outcome, Status
from gazekey.common.settings import Settings
from gazekey.daemon.agents import Agents
from gazekey.daemon.caller_checks import CallerChecks
from gazekey.daemon.chosen_display import ChosenDisplay
from gazekey.daemon.recorded_attempts import recorded_attempt, require_may_record
from gazekey.daemon.shared_camera import SharedCamera

MOST_LOOK_CHARACTERS = 1_000_000
TITLE = "gazekey is RECORDING a lab session"
# Faults of the set-up and interruptions, which are no part of the results.
NO_RESULTS = (Status.CANCELLED, Status.NO_CAMERA, Status.NO_DISPLAY, Status.OUTDATED)

log = logging.getLogger(__name__)


@dataclass
class Lab:
    settings: Settings
    callers: CallerChecks
    agents: Agents
    camera: SharedCamera
    _looks: dict[str, str] = field(default_factory=dict)  # what the latest sender has sent of one

    def handlers(self) -> dict[str, Handler]:
        return {"LabEnroll": self.enroll, "LabLook": self.add_to_look, "LabAttempt": self.attempt}

    async def enroll(self, call: Call, user: str, display: Sequence[Any]) -> Outcome:
        with recorded_attempt(call, self.settings.state) as (recorder, path):
            chosen = await self._display(call, user, display)
            enrolment = Enrolment(chosen.display, choose=recorder.choose)
            recorder.begin_enrolment(enrolment, chosen.display)
            return await self._film(call, enrolment, chosen, recorder, path)

    async def add_to_look(self, call: Call, part: str) -> Outcome:
        """A look is longer than one message may be."""
        require_may_record(call)
        if len(text := self._looks.pop(call.sender, "") + part) > MOST_LOOK_CHARACTERS:
            raise RefusedError(f"A look has at most {MOST_LOOK_CHARACTERS:,} characters.", Status.INVALID)
        self._looks = {call.sender: text}
        return Outcome(Status.OK, "")

    async def attempt(self, call: Call, user: str, display: Sequence[Any]) -> Outcome:
        with recorded_attempt(call, self.settings.state) as (recorder, path):
            chosen = await self._display(call, user, display)
            looks, policy = [_usable(self._looks.pop(call.sender, ""))], LEVELS[self.settings.security]
            login = Login(looks, chosen.display, policy, recorder.choose)
            recorder.begin(login, looks, chosen.display, policy, tracker=False)
            return await self._film(call, WithSpareDots(login, chosen.display), chosen, recorder, path)

    async def _display(self, call: Call, user: str, display: Sequence[Any]) -> ChosenDisplay:
        account = self.callers.account(call, user)
        return self.agents.choose(account, await self.callers.require_presence(call.caller, account), display)

    async def _film(
        self,
        call: Call,
        procedure: WithSpareDots | Enrolment,
        chosen: ChosenDisplay,
        recorder: AttemptRecorder,
        path: Path,
    ) -> Outcome:
        # Whatever sends frames through a socket, nothing shows that they are real.
        simulated = any(camera.is_socket() for camera in await self.camera.cameras())
        setup: dict[str, Detail] = {"simulated": simulated, "security": self.settings.security}
        recorder.facts |= {"gazekey": importlib.metadata.version("gazekey"), **setup}
        with chosen.taken(call, procedure.wait, TITLE) as routed:
            outcome = await self.camera.run(procedure, routed, recorder=recorder)
        if outcome.status in NO_RESULTS:
            raise RefusedError(outcome.message, outcome.status)
        log.info("recorded video for a lab session")
        return Outcome(Status.OK, "Recorded.", {"file": str(path), **setup})


def _usable(text: str) -> Look:
    try:
        look = Look.from_arrays(json.loads(text))
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError) as error:
        raise RefusedError("LabLook has sent no look.", Status.INVALID) from error
    if not STANDARD.usable([look]):
        raise RefusedError("That look is from another version of gazekey than the engine.", Status.OUTDATED)
    return look
