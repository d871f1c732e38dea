"""The client's end of the line protocol that pam_gazekey.c describes.

python -I -m gazekey_pam USER UID PID SERVICE TTY REMOTE_HOST silent|aloud [MODULE_ARGUMENT...]
"""

import asyncio
import os
import sys

from gazekey.common.text import printable
from gazekey_pam.request import Request
from gazekey_pam.run import run

MAX_TEXT_BYTES = 400


def say(word: str, text: str = "") -> None:
    short = printable(text).encode()[:MAX_TEXT_BYTES].decode(errors="ignore")
    os.write(1, f"{word} {short}\n".encode() if short else f"{word}\n".encode())


class Conversation:
    started = False

    async def agreed(self, prompt: str | None) -> bool:
        say(*(("start",) if prompt is None else ("prompt", prompt)))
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
    say(run(request, words, Conversation()))


if __name__ == "__main__":
    main()
    os._exit(0)  # PAM is waiting, and tearing the interpreter down takes a while
