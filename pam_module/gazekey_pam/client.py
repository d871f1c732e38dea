"""Asks the engine on behalf of one PAM call."""

import asyncio
import contextlib
import functools
from typing import Protocol

from gazekey.bus.client import connect
from gazekey.common.errors import GazekeyError
from gazekey.common.outcome import Outcome, Status
from gazekey.common.stimulus import Drawer, Stimulus
from gazekey.display.terminal import Terminal
from gazekey_pam.request import Options, Request

# A sick engine must not hold up the password.
ANSWER_SECONDS, CONFIRM_SECONDS = 0.45, 0.15
SILENCE_SECONDS = 7  # the engine sends a dot or a verdict more often than this
WINDOW_SECONDS = 42  # the dots go to the agent, so only the verdict comes here
KEY_SECONDS = 10

# Login and lock screens hide every window and terminal.
SHOW_NOTHING = {
    "gdm-password", "lightdm", "greetd", "swaylock", "hyprlock", "i3lock", "gtklock", "waylock",
    "kde", "sddm", "xscreensaver", "cinnamon-screensaver", "mate-screensaver", "xfce4-screensaver",
}  # fmt: skip


class Conversation(Protocol):
    started: bool  # the user has chosen gaze

    async def agreed(self, prompt: str) -> bool:
        """Whether the user chose gaze."""

    def tell(self, text: str) -> None: ...


async def serve(request: Request, options: Options, conversation: Conversation) -> Outcome:
    if options.confirm:
        async with (
            connect(options.bus, options.engine_uid, CONFIRM_SECONDS) as engine,
            asyncio.timeout(CONFIRM_SECONDS),
        ):
            return await engine.call("ConfirmPassword", request.user, False)
    if request.service in SHOW_NOTHING:
        return Outcome(Status.NO_DISPLAY, f"{request.service} cannot show the dot.")
    with contextlib.ExitStack() as stack:
        screen: Terminal | None = None
        with contextlib.suppress(GazekeyError):  # the engine may have a window
            screen = stack.enter_context(Terminal(options.terminal or "/dev/tty", request.title))
        return await _authenticate(request, options, conversation, screen)


async def _authenticate(
    request: Request,
    options: Options,
    conversation: Conversation,
    screen: Terminal | None,
) -> Outcome:
    area = screen.area if screen else (0.0, 0.0)
    question = (request.user, request.requester, [Drawer.ANY, *area])
    # No connection is held through the prompt: root has only so many, and the engine may restart meanwhile.
    reach_engine = functools.partial(connect, options.bus, options.engine_uid)
    async with reach_engine(ANSWER_SECONDS) as engine, asyncio.timeout(ANSWER_SECONDS):
        if options.second_factor:  # the password has just been accepted
            await engine.call("ConfirmPassword", request.user, True)
        ready = await engine.call("Check", *question)
    if ready.status is not Status.OK:
        return ready if ready.status is not Status.MATCH else Outcome(Status.ERROR, "")
    choice = "Press" if options.second_factor else f"Password for {request.user}, or"
    if not await conversation.agreed(f"[{request.service}] {choice} Enter for gaze: "):
        return Outcome(Status.CANCELLED, "")
    in_window, extra = bool(ready.details.get("window")), ready.details.get("extra_seconds")
    window_seconds = WINDOW_SECONDS + (extra if isinstance(extra, float) else 0)
    if screen and not (in_window or options.terminal or request.reads_a_terminal()):
        screen.draw("Press Enter and follow the dot")  # that Enter may have come from a script's pipe
        try:
            async with asyncio.timeout(KEY_SECONDS):
                await screen.wait_for_enter()
        except TimeoutError:
            return Outcome(Status.CANCELLED, "No key was pressed.")
    async with (
        reach_engine(SILENCE_SECONDS) as engine,
        asyncio.timeout(window_seconds if in_window else SILENCE_SECONDS) as silence,
    ):

        def show(stimulus: Stimulus) -> None:
            silence.reschedule(asyncio.get_running_loop().time() + SILENCE_SECONDS)
            if screen:
                screen.draw(stimulus)

        with engine.showing(show):
            return await engine.call("Verify", *question)
