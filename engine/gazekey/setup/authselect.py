"""On Fedora and its kin: a custom profile, which is the current one with gazekey's lines."""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from gazekey.common.errors import GazekeyError
from gazekey.common.files import write_atomically
from gazekey.setup.pam_files import Mode
from gazekey.setup.pam_stack import with_gaze

OURS = "custom/gazekey"
STACKS = ("system-auth", "password-auth")


@dataclass(frozen=True)
class Authselect:
    settings: Path
    shipped: Path = Path("/usr/share/authselect")

    def is_in_use(self) -> bool:
        return bool(self._selection())

    def stacks(self, mode: Mode) -> dict[str, str]:
        base = self._folder(self._base())
        return {name: with_gaze((base / name).read_text(), mode) for name in STACKS}

    def enable(self, mode: Mode) -> None:
        """All but the two stacks are links, which follow the base profile's updates."""
        stacks, base, ours = self.stacks(mode), self._folder(self._base()), self.settings / OURS
        if self._selection()[0] != OURS:
            shutil.rmtree(ours, ignore_errors=True)
        ours.mkdir(parents=True, exist_ok=True)
        for path in base.iterdir():
            if path.name in stacks:
                write_atomically(ours / path.name, stacks[path.name].encode(), 0o644)
            elif not (ours / path.name).is_symlink():
                (ours / path.name).symlink_to(path)
        self._select(OURS)

    def disable(self) -> None:
        if self._selection()[0] == OURS:
            self._select(self._base())
        shutil.rmtree(self.settings / OURS, ignore_errors=True)

    def _selection(self) -> list[str]:
        """The profile, and then its features."""
        path = self.settings / "authselect.conf"
        lines = map(str.strip, path.read_text().splitlines() if path.exists() else [])
        return [line for line in lines if line and not line.startswith("#")]

    def _base(self) -> str:
        if (profile := self._selection()[0]) != OURS:
            return profile
        folder = (self.settings / OURS / "README").readlink().parent
        return f"custom/{folder.name}" if folder.parent.name == "custom" else folder.name

    def _folder(self, profile: str) -> Path:
        if profile.startswith("custom/"):
            return self.settings / profile
        vendors = self.shipped / "vendor" / profile
        return vendors if vendors.exists() else self.shipped / "default" / profile

    def _select(self, profile: str) -> None:
        """Without --force, so authselect refuses to overwrite files that were edited by hand."""
        command = ["authselect", "select", "--quiet", profile, *self._selection()[1:]]
        if subprocess.run(command, check=False).returncode:
            raise GazekeyError(f"This failed: {' '.join(command)}")
