"""Which sessions are being watched, on disk, so that an engine that was killed locks them on its return."""

from pathlib import Path

from gazekey.common.files import remove_durably, write_atomically

BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


class Leases:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._boot = BOOT_ID.read_text().strip()

    def take(self, uid: int, session: str) -> None:
        write_atomically(self._folder / f"{uid}.lease", f"{self._boot} {session}".encode())

    def release(self, uid: int) -> None:
        remove_durably(self._folder / f"{uid}.lease")

    def held(self) -> dict[int, str]:
        """Session ids start again with each boot, so older leases mean nothing."""
        paths = (path for path in self._folder.glob("*.lease") if path.stem.isdecimal())
        entries = {int(path.stem): path.read_text(errors="replace").partition(" ") for path in paths}
        return {uid: session for uid, (boot, _, session) in entries.items() if boot == self._boot}
