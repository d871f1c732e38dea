"""Seals a secret to this machine's TPM, as a systemd credential. Needs root."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from gazekey.common.errors import GazekeyError

ANSWER_SECONDS = 20  # a slow TPM takes several to make its primary key
# Updates of firmware and Secure Boot change the boot's PCRs, and systemd 252 cannot unseal what it sealed
# to none. This one is for debugging, and is zero after every boot (TCG PC Client Platform Firmware Profile).
PCR = 16


class TpmError(GazekeyError):
    """The TPM is absent or failing, or the credential is not its own."""


@dataclass(frozen=True)
class Tpm:
    device: Path = Path("/dev/tpmrm0")  # the one that systemd uses
    pcr_file: Path = Path(f"/sys/class/tpm/tpm0/pcr-sha256/{PCR}")

    def is_present(self) -> bool:
        return self.device.exists()

    def seal(self, secret: bytes) -> bytes:
        """The result is known to unseal."""
        if self.pcr_file.exists() and int(self.pcr_file.read_text(), 16):
            raise TpmError(f"A program has changed PCR {PCR}, so a seal would not outlast a reboot.")
        sealed = _run(secret, "encrypt", "--with-key=tpm2", f"--tpm2-pcrs={PCR}")
        if self.unseal(sealed) != secret:
            raise TpmError("The TPM gave back another secret than it sealed.")
        return sealed

    def unseal(self, sealed: bytes) -> bytes:
        return _run(sealed, "decrypt")


def _run(content: bytes, *words: str) -> bytes:
    command = ["systemd-creds", "--name=gazekey", *words, "-", "-"]
    try:
        done = subprocess.run(
            command, input=content, capture_output=True, timeout=ANSWER_SECONDS, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise TpmError(f"systemd-creds did not finish: {error}") from error
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise TpmError(said or f"systemd-creds ended with status {done.returncode}.")
    return done.stdout
