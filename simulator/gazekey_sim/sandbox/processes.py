"""The sandbox's child processes, which end with it however it ends."""

import contextlib
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from gazekey.common.errors import GazekeyError

# Any uid that can reach the socket may connect; the sandbox's folder is its owner's alone.
BUS_CONFIG = """\
<busconfig>
  <listen>{address}</listen>
  <auth>EXTERNAL</auth>
  <policy context="default">
    <allow user="*"/> <allow own="*"/> <allow send_destination="*"/> <allow receive_sender="*"/>
  </policy>
</busconfig>
"""


@contextlib.contextmanager
def child(command: Sequence[str | Path], log: Path) -> Iterator["subprocess.Popen[bytes]"]:
    """In a session of its own, so that Ctrl-C reaches only the user's command."""
    with log.open("ab") as errors:
        process = subprocess.Popen(
            ["setpriv", "--pdeathsig", "KILL", *command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            start_new_session=True,
        )
    with process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def private_bus(folder: Path) -> Iterator[str]:
    """Yields its address."""
    if not (daemon := shutil.which("dbus-daemon")):
        raise GazekeyError("dbus-daemon is missing. On Debian or Ubuntu: sudo apt install dbus-daemon")
    address = f"unix:path={quote(str(folder / 'bus'))}"
    config, log = folder / "bus.conf", folder / "bus.log"
    config.write_text(BUS_CONFIG.format(address=address))
    with child([daemon, f"--config-file={config}", "--nofork", "--print-address"], log) as process:
        if not (process.stdout and process.stdout.readline()):
            raise GazekeyError(f"dbus-daemon did not start: {log.read_text()}")
        yield address
