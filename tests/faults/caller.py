"""A program that calls PAM, as a process of its own, so that it can be killed and measured."""

import ctypes
import select
import subprocess
import sys
from pathlib import Path

import pamela

from gazekey_sim.sandbox import pam

HANG_SECONDS = 120  # the shim's own deadlines add up to under a minute


class Caller(subprocess.Popen):
    def __init__(self):
        super().__init__([sys.executable, __file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)

    def authenticate(self, folder, answer):
        """PAM's code, or None if this process was killed. `answer(prompt)` types."""
        reply = folder
        while self.poll() is None:
            self.stdin.write(f"{reply}\n".encode())
            assert select.select([self.stdout], [], [], HANG_SECONDS)[0], "PAM hangs"
            kind, _, text = self.stdout.readline().decode().partition(" ")
            if kind != "prompt":
                return int(text) if kind else None
            reply = answer(text)
        return None

    def __exit__(self, *error):
        self.kill()
        super().__exit__(*error)


@pamela.CONV_FUNC
def converse(count, messages, responses, data):
    if (message := messages[0].contents).msg_style != pamela.PAM_PROMPT_ECHO_OFF:
        return 0
    print("prompt", ctypes.string_at(message.msg).decode(), flush=True)
    responses[0] = ctypes.cast(pamela.CALLOC(1, ctypes.sizeof(pamela.PamResponse)), type(responses[0]))
    responses[0][0].resp = pamela.STRDUP(input().encode())
    return 0


if __name__ == "__main__":
    for line in sys.stdin:
        pamela.PAM_START = pam.starter(Path(line.strip()))
        handle = pamela.pam_start(pam.SERVICE, "alice", converse)
        code = pamela.PAM_AUTHENTICATE(handle, 0)
        pamela.PAM_END(handle, code)
        print("code", code, flush=True)
