"""The root folder, booted with its own systemd, logind and polkit, and with this checkout installed."""

import contextlib
import json
import os
import subprocess
from pathlib import Path

from support.outside import eventually

HERE = Path(__file__).parent
CHECKOUT = HERE.parents[1]
OUT = CHECKOUT / "build" / "desktop"
ROOT_FOLDER = Path(os.environ.get("GAZEKEY_DESKTOP_ROOT", CHECKOUT / "build" / "trixie"))
PASSWORD = "secret"


class Machine(contextlib.ExitStack):
    def __enter__(self):
        with contextlib.ExitStack() as undo:
            undo.push(self)
            self._boot()
            self.root(f"cd '{CHECKOUT}'; tests/desktop/prepare {PASSWORD}")
            self.callback(self._keep_journal)
            undo.pop_all()
        return self

    def path(self, inside):
        return Path(f"/proc/{self._init}/root{inside}")

    def command(self, script):
        """For a script that runs as root, in no session."""
        plain = ["env", "-i", "PATH=/usr/sbin:/usr/bin", "LANG=C.UTF-8", "HOME=/root", "TERM=xterm"]
        return ["nsenter", "--target", str(self._init), "--all", *plain, "bash", "-ec", script]

    def root(self, script, *, check=True):
        result = subprocess.run(
            self.command(script), stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120
        )
        assert not (check and result.returncode), f"{script}: {result.stdout}{result.stderr}"
        return result.stdout.strip()

    def sessions(self, user):
        """The ids of the user's open sessions on the seat."""
        listed = json.loads(self.root("loginctl list-sessions --json=short"))
        ids = [each["session"] for each in listed if each["user"] == user and each["seat"]]
        return [each for each in ids if self.session_fact(each, "State") in ("active", "online")]

    def session_fact(self, session, name):
        return self.root(f"loginctl show-session --value --property {name} {session}", check=False)

    def _boot(self):
        groups = subprocess.check_output(["findmnt", "-nfo", "TARGET", "-t", "cgroup2"], text=True).strip()
        group = Path(groups, f"gazekey-desktop-{os.getpid()}")
        group.mkdir()
        self.callback(subprocess.run, ["find", group, "-depth", "-type", "d", "-delete"], check=True)
        script = f'echo 0 >"{group}/cgroup.procs" && exec setpriv --pdeathsig KILL "$@"'
        command = ["sh", "-c", script, "-", HERE / "enter", "--boot", ROOT_FOLDER]
        process = self.enter_context(subprocess.Popen(command, stdin=subprocess.DEVNULL))
        self._init = int(
            eventually(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text).split()[0]
        )
        self.callback(eventually, lambda: "populated 0" in (group / "cgroup.events").read_text())
        self.callback(process.kill)  # and so its child
        eventually(lambda: Path(f"/proc/{self._init}/comm").read_text() == "systemd\n")
        eventually(self.path("/run/systemd/private").exists)
        self.root("systemctl is-system-running --wait")

    def _keep_journal(self):
        (OUT / "journal.log").write_text(self.root("journalctl --output short-precise --no-hostname"))
