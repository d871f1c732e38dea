"""Asks the engine on behalf of one PAM call."""

import asyncio
import contextlib
import os
from typing import Protocol

from gazekey.bus.client import connect
from gazekey.common.errors import GazekeyError
from gazekey.common.outcome import Outcome, Status
from gazekey.common.pam_names import SCREENS
from gazekey.common.stimulus import DisplayKind, Drawer, Stimulus
from gazekey.display.terminal import Terminal
from gazekey_pam.request import Options, Request

# A sick engine must not hold up the password.
ANSWER_SECONDS = 0.45  # before the prompt
CONFIRM_SECONDS = 0.15  # after the password
SILENCE_SECONDS = 7  # the engine sends a dot or a verdict more often than this
WINDOW_SECONDS = 42  # the dots go to the agent, so only the verdict comes here
KEY_SECONDS = 10

NO_AREA = (0.0, 0.0)
USE_CONSOLE = "Log in on a text console (Ctrl-Alt-F3)."
NOT_BELIEVED = "This screen cannot turn gaze back on; sudo can."
DIALOG_COVERS_DOT = "GNOME's dialog covers the dot. Use sudo in a terminal."


class Conversation(Protocol):
    started: bool  # the user has chosen gaze

    async def agreed(self, prompt: str | None) -> bool:
        """Whether the user chose gaze. Without a prompt, that is left to the window."""

    def tell(self, text: str) -> None: ...


async def serve(request: Request, options: Options, conversation: Conversation) -> Outcome:
    if options.confirm:
        async with (
            connect(options.bus, options.engine_uid, CONFIRM_SECONDS) as engine,
            asyncio.timeout(CONFIRM_SECONDS),
        ):
            return await engine.call("ConfirmPassword", request.user, False)
    with contextlib.ExitStack() as stack:
        screen: Terminal | None = None
        with contextlib.suppress(GazekeyError):  # the engine may have a window
            screen = stack.enter_context(Terminal(options.terminal or "/dev/tty", request.title))
        return await _authenticate(request, options, conversation, screen)


async def _authenticate(
    request: Request, options: Options, conversation: Conversation, screen: Terminal | None
) -> Outcome:
    ready = await _check(request, options, screen)
    if ready.status is Status.NO_DISPLAY and request.service in SCREENS:
        return ready._replace(message=f"{ready.message} {USE_CONSOLE}")
    if ready.status is Status.PASSWORD_DUE and os.geteuid() != 0:
        return ready._replace(message=f"{ready.message} {NOT_BELIEVED}")
    if ready.status is not Status.OK:
        return ready if ready.status is not Status.MATCH else Outcome(Status.ERROR, "")
    in_window, extra = bool(ready.details.get("window")), ready.details.get("extra_seconds")
    choice = "Press" if options.second_factor else f"Password for {request.user}, or"
    prompt: str | None = f"[{request.service}] {choice} Enter for gaze: "
    if ready.details.get("screen"):  # GNOME's field holds about 30 characters
        prompt, screen = f"{'Press' if options.second_factor else 'Password, or'} Enter for gaze: ", None
    elif request.is_gnome_dialog():
        # It opened for the password, and only the shell itself can draw over it.
        if options.second_factor and ready.details.get("kind") != DisplayKind.GNOME_SHELL:
            return Outcome(Status.NO_DISPLAY, DIALOG_COVERS_DOT)
        if not in_window:
            return Outcome(Status.NO_DISPLAY, "")
        prompt = screen = None
    if not await conversation.agreed(prompt):
        return Outcome(Status.CANCELLED, "")
    if screen and not (options.terminal or request.reads_a_terminal()):  # a script may have sent that Enter
        if in_window:
            screen = None  # should the agent leave now, no dot may come here without a key
        elif not await _key_pressed(screen):
            return Outcome(Status.CANCELLED, "No key was pressed.")
    window_seconds = WINDOW_SECONDS + (extra if isinstance(extra, float) else 0)
    return await _verify(request, options, screen, window_seconds if in_window else SILENCE_SECONDS)


async def _check(request: Request, options: Options, screen: Terminal | None) -> Outcome:
    """No connection is held through the prompt: root has only so many, and the engine may restart."""
    async with (
        connect(options.bus, options.engine_uid, ANSWER_SECONDS) as engine,
        asyncio.timeout(ANSWER_SECONDS),
    ):
        if not options.second_factor:
            return await engine.call("Check", *_question(request, screen))
        await engine.call("ConfirmPassword", request.user, True)
        return await engine.call("CheckAfterPassword", *_question(request, screen))


async def _key_pressed(screen: Terminal) -> bool:
    screen.draw("Press Enter and follow the dot")
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(KEY_SECONDS):
            return await screen.wait_for_enter()
    return False


async def _verify(request: Request, options: Options, screen: Terminal | None, seconds: float) -> Outcome:
    async with (
        connect(options.bus, options.engine_uid, SILENCE_SECONDS) as engine,
        asyncio.timeout(seconds) as silence,
    ):

        def show(stimulus: Stimulus) -> None:
            silence.reschedule(asyncio.get_running_loop().time() + SILENCE_SECONDS)
            if screen:
                screen.draw(stimulus)

        with engine.showing(show, report=True):
            method = "VerifyAfterPassword" if options.second_factor else "Verify"
            return await engine.call(method, *_question(request, screen))


def _question(request: Request, screen: Terminal | None) -> tuple[object, ...]:
    return request.user, request.requester, [Drawer.ANY, *(screen.area if screen else NO_AREA)]
