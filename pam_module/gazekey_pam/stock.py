"""The client under the stock pam_exec.so, for a sandbox on a machine that cannot compile the shim.

pam_exec cannot prompt, so the attempt starts without a key: never use this for a real login.
"""

import os
import sys

from gazekey.common.outcome import Status
from gazekey_pam.request import Request
from gazekey_pam.run import run


class Conversation:
    started = True

    async def agreed(self, prompt: str | None) -> bool:
        return True

    def tell(self, text: str) -> None:
        print(text, flush=True)


def main() -> int:
    user, service, tty, remote_host = (
        os.environ.get(f"PAM_{item}", "") for item in ("USER", "SERVICE", "TTY", "RHOST")
    )
    request = Request(user, os.getuid(), os.getppid(), service, tty, remote_host)
    return 0 if run(request, sys.argv[1:], Conversation()) is Status.MATCH else 1


if __name__ == "__main__":
    sys.exit(main())
