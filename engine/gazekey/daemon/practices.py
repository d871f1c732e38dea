"""The interface's method Practice. It is given no templates or counters, so it can tell nothing of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from gazekey.auth.framing import Framing
from gazekey.auth.practice import Practice
from gazekey.bus.server import Call, Handler
from gazekey.common.errors import RefusedError
from gazekey.common.outcome import Outcome, Status
from gazekey.common.watch_state import State
from gazekey.daemon.agents import Agents
from gazekey.daemon.caller_checks import CallerChecks
from gazekey.daemon.previews import Previews
from gazekey.daemon.shared_camera import SharedCamera
from gazekey.daemon.watches import Watches

WATCHING = "The watch needs the camera. First run: gazekey watch pause 5m"


@dataclass(frozen=True)
class Practices:
    callers: CallerChecks
    agents: Agents
    camera: SharedCamera
    watches: Watches

    def handlers(self) -> dict[str, Handler]:
        return {"Practice": self.practise}

    async def practise(self, call: Call, user: str, display: Sequence[Any]) -> Outcome:
        account = self.callers.account(call, user)
        chosen = self.agents.choose(
            account, await self.callers.require_presence(call.caller, account), display
        )
        # It takes no proof, so it must not be a way to keep the watch from looking.
        if self.watches.details(account).get("watch", State.PAUSED) != State.PAUSED:
            raise RefusedError(WATCHING, Status.BUSY)
        framing = Framing(Practice(chosen.display.area), awaits_key=chosen.display.asks_for_key)
        with chosen.taken(call, framing, "Practice: nothing is counted or unlocked") as routed:
            previews = Previews(framing, routed, pictures=chosen.agent is not None)
            outcome = chosen.with_cause(await self.camera.run(framing, routed, previews=previews))
            chosen.tell(outcome)
        return outcome
