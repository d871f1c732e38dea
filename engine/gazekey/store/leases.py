"""Which sessions are being watched, on disk, so that an engine that was killed locks them on its return."""

from pathlib import Path

from gazekey.files import write_atomically

BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


class Leases:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._boot = BOOT_ID.read_text().strip()

    def take(self, uid: int, session: str) -> None:
        write_atomically(self._folder / f"{uid}.lease", f"{self._boot} {session}".encode())

    def release(self, uid: int) -> None:
        (self._folder / f"{uid}.lease").unlink(missing_ok=True)

    def held(self) -> dict[int, str]:
        """Session ids start again with each boot, so older leases mean nothing."""
        entries = {int(path.stem): path.read_text().partition(" ") for path in self._folder.glob("*.lease")}
        return {uid: session for uid, (boot, _, session) in entries.items() if boot == self._boot}
