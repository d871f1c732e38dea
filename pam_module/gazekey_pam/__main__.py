"""The client's end of the line protocol that pam_gazekey.c describes.

python -I -m gazekey_pam USER UID PID SERVICE TTY REMOTE_HOST silent|aloud [MODULE_ARGUMENT...]
"""

import asyncio
import os
import sys

from gazekey.errors import BadInputError, GazekeyError
from gazekey.interrupts import run_until_signalled
from gazekey.outcome import Outcome, Status
from gazekey.text import printable
from gazekey_pam.client import serve
from gazekey_pam.request import Options, Request

MAX_TEXT_BYTES = 400
# Before the prompt, other refusals go unsaid: gaze is simply not on offer.
WORTH_SAYING = {Status.PASSWORD_DUE, Status.DAMAGED, Status.INVALID}


def say(word: str, text: str = "") -> None:
    short = printable(text).encode()[:MAX_TEXT_BYTES].decode(errors="ignore")
    os.write(1, f"{word} {short}\n".encode() if short else f"{word}\n".encode())


class Conversation:
    started = False

    async def agreed(self, prompt: str) -> bool:
        say("prompt", prompt)
        loop, answered = asyncio.get_running_loop(), asyncio.Event()
        loop.add_reader(0, answered.set)
        await answered.wait()
        loop.remove_reader(0)
        self.started = os.read(0, 3) == b"go\n"
        return self.started

    def tell(self, text: str) -> None:
        say("info", text)


def main() -> None:
    user, uid, pid, service, tty, remote_host, voice, *words = sys.argv[1:]
    request = Request(user, int(uid), int(pid), service, tty, remote_host, silent=voice == "silent")
    conversation = Conversation()
    try:
        outcome = run_until_signalled(serve(request, Options.parse(words), conversation))
    except GazekeyError as error:
        outcome = Outcome(Status.INVALID if isinstance(error, BadInputError) else Status.ERROR, str(error))
    needed = conversation.started or "second_factor" in words  # then the user must learn why it failed
    if outcome.status is not Status.MATCH and (needed or outcome.status in WORTH_SAYING):
        conversation.tell(f"gazekey: {outcome.message}")
    say(outcome.status)


if __name__ == "__main__":
    main()
    os._exit(0)  # PAM is waiting, and tearing the interpreter down takes a while
