"""Asks the engine on behalf of one PAM call."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from gazekey.bus.client import connect
from gazekey.bus.names import SYSTEM_BUS
from gazekey.display.terminal import Terminal
from gazekey.errors import BadInputError
from gazekey.outcome import Outcome, Status
from gazekey.stimulus import Dot

# A sick engine must not hold up the password.
ANSWER_SECONDS = 0.45
CONFIRM_SECONDS = 0.15
SILENCE_SECONDS = 7  # the engine sends a dot or a verdict more often than this


@dataclass(frozen=True)
class Options:
    """The module's arguments, which only root's PAM files can set."""

    bus: str = SYSTEM_BUS
    engine_uid: int | None = None
    terminal: str = "/dev/tty"
    confirm: bool = False

    @classmethod
    def parse(cls, words: Sequence[str]) -> "Options":
        values = dict(word.partition("=")[::2] for word in words)
        if unknown := values.keys() - {"bus", "engine_uid", "terminal", "confirm", "python"}:
            raise BadInputError(f"pam_gazekey has no argument {min(unknown)!r}.")
        if not values.get("engine_uid", "0").isdecimal():
            raise BadInputError("pam_gazekey's engine_uid must be a number.")
        return cls(
            bus=values.get("bus", cls.bus),
            engine_uid=int(values["engine_uid"]) if "engine_uid" in values else None,
            terminal=values.get("terminal", cls.terminal),
            confirm="confirm" in values,
        )


@dataclass(frozen=True)
class Request:
    user: str
    uid: int
    pid: int
    service: str
    tty: str
    remote_host: str

    @property
    def requester(self) -> list[int | str]:
        return [self.uid, self.pid, self.service, self.tty, self.remote_host]


async def authenticate(
    request: Request, options: Options, agreed: Callable[[str], Awaitable[bool]]
) -> Outcome:
    """`agreed` puts a prompt to the user, and says whether they chose gaze."""
    title = f"{request.service} is asking for {request.user}"
    deadline = asyncio.get_running_loop().time() + ANSWER_SECONDS
    with Terminal(options.terminal, title) as terminal:
        async with connect(options.bus, options.engine_uid, ANSWER_SECONDS) as engine:
            async with asyncio.timeout_at(deadline):
                ready = await engine.call("Check", request.user, request.requester)
            if ready.status is not Status.OK:
                return ready if ready.status is not Status.MATCH else Outcome(Status.ERROR, "")
            if not await agreed(f"[{request.service}] Password for {request.user}, or Enter for gaze: "):
                return Outcome(Status.CANCELLED, "")
            async with asyncio.timeout(SILENCE_SECONDS) as silence:

                def show(stimulus: Dot | str) -> None:
                    silence.reschedule(asyncio.get_running_loop().time() + SILENCE_SECONDS)
                    terminal.show(stimulus)

                with engine.showing(show):
                    return await engine.call("Verify", request.user, request.requester, list(terminal.area))


async def confirm(request: Request, options: Options) -> Outcome:
    async with (
        connect(options.bus, options.engine_uid, CONFIRM_SECONDS) as engine,
        asyncio.timeout(CONFIRM_SECONDS),
    ):
        return await engine.call("ConfirmPassword", request.user)
