"""A booted Debian with real systemd, logind and polkitd. Its console is the simulated laptop's screen."""

import contextlib
import re
import shutil
import subprocess
import time
from pathlib import Path

from support.outside import eventually

BUILD = Path(__file__).parents[2] / "build"
BASE = BUILD / "base"  # made by tests/system/with-tools


class Container(contextlib.ExitStack):
    def __init__(self, folder, monitor, mounts):
        super().__init__()
        self.transcript, self._read = "", 0
        self._monitor = monitor
        monitor.on_output = self._hear
        subprocess.run(["cp", "-a", BASE, folder], check=True)
        self.callback(shutil.rmtree, folder)
        command = [
            "unshare",
            "--mount",
            "--cgroup",
            "sh",
            "-c",
            'mount -t cgroup2 none /sys/fs/cgroup && exec "$@"',
            "-",
        ]
        command += [
            "systemd-nspawn",
            "--boot",
            "--register=no",
            "--keep-unit",
            "--private-network",
            "--link-journal=no",
        ]
        command += ["--console=interactive", f"--directory={folder}"]
        command += [f"--bind-ro={outside}:{inside}" for outside, inside in mounts.items()]
        console = dict.fromkeys(("stdin", "stdout", "stderr"), monitor.terminal)
        process = self.enter_context(subprocess.Popen(command, start_new_session=True, **console))
        self.callback(process.terminate)
        self.expect("login: ")
        self._init = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()[0]

    def root(self, script, *, check=True):
        """Runs a script in no session and with no terminal."""
        command = [
            "nsenter",
            "--target",
            self._init,
            "--all",
            "--root",
            "--wd",
            "env",
            "-i",
            "PATH=/usr/sbin:/usr/bin",
            "sh",
            "-ec",
            script,
        ]
        result = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            timeout=600,
        )
        assert not (check and result.returncode), result.stdout
        return result.stdout

    def expect(self, pattern, seconds=60):
        try:
            found = eventually(lambda: re.compile(pattern).search(self.transcript, self._read), seconds)
        except AssertionError:
            raise AssertionError(f"no {pattern!r} in {self.transcript[self._read :][-1500:]!r}") from None
        self._read = found.end()
        return found

    def type(self, *dialogue):
        """Each item is what to wait for, and the keys to answer with."""
        for pattern, keys in dialogue:
            self.expect(pattern)
            time.sleep(0.2)  # a prompt throws away what was typed before echo went off
            self._monitor.type(keys)

    def shell(self, line, *dialogue, seconds=60):
        """Types a command at the console. Returns its status and all that was shown meanwhile."""
        start = self._read = len(self.transcript)
        self._monitor.type(f'{line}; echo "<<$?>>"\n')
        self.type(*dialogue)
        status = int(self.expect(r"<<(\d+)>>", seconds)[1])
        assert "Traceback" not in self.transcript[start:]
        return status, self.transcript[start:]

    def _hear(self, text):
        self.transcript += text
