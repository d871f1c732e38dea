"""TPMs for tests, and the two starts of a boot: the key's unit, then the engine."""

import contextlib
import secrets
import subprocess
from dataclasses import dataclass, field

from cryptography.fernet import Fernet, InvalidToken

from gazekey.store.keys import Handover
from gazekey.store.opening import open_store
from gazekey.store.sealing import hand_over
from gazekey.store.templates import Templates
from gazekey.store.tpm import TpmError
from support.outside import eventually

# /dev/tpmrm0 frees a program's objects when it ends. swtpm alone would run out of its three slots.
FLUSHING_CREDS = """#!/bin/sh
tpm2_flushcontext -T "$SYSTEMD_TPM2_DEVICE" --transient-object >/dev/null 2>&1 </dev/null
tpm2_flushcontext -T "$SYSTEMD_TPM2_DEVICE" --loaded-session >/dev/null 2>&1 </dev/null
exec /usr/bin/systemd-creds "$@"
"""


class Machine:
    def __init__(self, folder):
        self.state, self.runtime = folder / "state", folder / "run"
        self.handover = Handover(self.runtime)

    def boot(self, tpm):
        hand_over(self.state, self.handover, tpm)
        return self.open()

    def open(self):
        return Templates(*open_store(self.state, self.runtime))

    def files(self):
        return {path.name: path.read_bytes() for path in self.state.iterdir()}


@dataclass
class StandInTpm:
    present: bool = True
    faults: int = 0  # calls that fail before it works
    cipher: Fernet = field(default_factory=lambda: Fernet(Fernet.generate_key()))

    def is_present(self):
        return self.present

    def seal(self, secret):
        self._fail()
        return self.cipher.encrypt(secret)

    def unseal(self, sealed):
        self._fail()
        try:
            return self.cipher.decrypt(sealed)
        except InvalidToken:
            raise TpmError("Not this TPM's.") from None

    def _fail(self):
        if self.faults:
            self.faults -= 1
            raise TpmError("In lockout.")


@contextlib.contextmanager
def swtpm(folder):
    """Powers on the TPM whose memory is in `folder`, or a new one. Yields its address."""
    folder.mkdir(exist_ok=True)
    socket = folder / secrets.token_hex(2)
    command = ["swtpm", "socket", "--tpm2", "--tpmstate", f"dir={folder}"]
    command += ["--server", f"type=unixio,path={socket}", "--ctrl", f"type=unixio,path={socket}.ctrl"]
    with subprocess.Popen([*command, "--flags", "not-need-init,startup-clear"]) as process:
        try:
            eventually(socket.exists)
            yield f"swtpm:path={socket}"
        finally:
            process.terminate()


def plug_in(system, address):
    """Gives the container the TPM at `address`, whose folder is mounted at /tpm. `clear-tpm` clears it."""
    inside = f"swtpm:path=/tpm/{address.rpartition('/')[2]}"
    scripts = {
        "systemd-creds": FLUSHING_CREDS.replace("\n", f"\nexport SYSTEMD_TPM2_DEVICE={inside}\n", 1),
        "clear-tpm": f"#!/bin/sh\ntpm2_clear -T {inside}\n",
    }
    for name, script in scripts.items():
        system.root(f"cat >/usr/sbin/{name} <<'END'\n{script}END\nchmod +x /usr/sbin/{name}")
    system.root("touch /dev/tpmrm0")
