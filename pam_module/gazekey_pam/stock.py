"""The client under the stock pam_exec.so, for a sandbox on a machine that cannot compile the shim.

pam_exec cannot prompt, so the attempt starts without a key: never use this for a real login.
"""

import os
import sys

from gazekey.errors import GazekeyError
from gazekey.interrupts import run_until_signalled
from gazekey.outcome import Outcome, Status
from gazekey_pam.client import serve
from gazekey_pam.request import Options, Request


class Conversation:
    async def agreed(self, prompt: str) -> bool:
        return True

    def tell(self, text: str) -> None:
        print(text, flush=True)


def main() -> int:
    user, service, tty, remote_host = (
        os.environ.get(f"PAM_{item}", "") for item in ("USER", "SERVICE", "TTY", "RHOST")
    )
    request, options = (
        Request(user, os.getuid(), os.getppid(), service, tty, remote_host),
        Options.parse(sys.argv[1:]),
    )
    try:
        outcome = run_until_signalled(serve(request, options, Conversation()))
    except GazekeyError as error:
        outcome = Outcome(Status.ERROR, str(error))
    if outcome.status is not Status.MATCH and not options.confirm:
        print(f"gazekey: {outcome.message}")
    return 0 if outcome.status is Status.MATCH else 1


if __name__ == "__main__":
    sys.exit(main())
