"""The lock screens of Plasma and Hyprland, over which `gazekey agent` draws."""

import pwd
import re
from dataclasses import dataclass
from pathlib import Path

from gazekey.common.errors import GazekeyError
from gazekey.common.files import write_atomically
from gazekey.setup import programs
from gazekey.setup.screens.screen import Fault, last_value

KWIN_ENTRY = "usr/share/applications/org.gazekey.Drawer.desktop"
BEGIN, END = "# gazekey: `gazekey setup --undo` removes these lines", "# gazekey: end"
OUR_LINES = re.compile(f"(?ms)^{re.escape(BEGIN)}$.*?^{END}$\n?")
FIRST_WITH_RULE, NEW_SYNTAX = (0, 49), (0, 53)  # of Hyprland


@dataclass
class Plasma:
    """KWin lets only the program that the package's .desktop entry names draw over its lock screen."""

    root: Path
    name: str = "Plasma"
    service: str = "kde"

    def is_installed(self) -> bool:
        return (self.root / "usr/bin/kwin_wayland").exists()

    def turn_on(self) -> str:
        return "from the next login, on Wayland"

    def turn_off(self) -> None:
        """The entry is the package's, and does nothing by itself."""

    def fault(self) -> Fault | None:
        command = last_value([self.root / KWIN_ENTRY], "Desktop Entry", "Exec") or ""
        if not (self.root / command.partition(" ")[0].lstrip("/")).is_file():
            return Fault(f"/{KWIN_ENTRY} is missing, or the program that it names.", "Reinstall the package")
        return None


@dataclass
class Hyprland:
    root: Path
    user: pwd.struct_passwd
    name: str = "Hyprland"
    service: str = "hyprlock"

    def is_installed(self) -> bool:
        with programs.rights_of(self.user):
            return (self.root / "usr/bin/Hyprland").exists() and self._file.is_file()

    def turn_on(self) -> str:
        self._put(self._lines())
        return "from the next login, once hypridle tells logind of each lock: see docs/screens.md"

    def turn_off(self) -> None:
        self._put("")

    def fault(self) -> Fault | None:
        lines = self._lines()
        with programs.rights_of(self.user):
            if lines not in self._file.read_text(errors="replace"):
                return Fault(f"{self._file} lacks gazekey's rule for this version of Hyprland.")
        return None

    @property
    def _file(self) -> Path:
        return self.root / self.user.pw_dir.lstrip("/") / ".config/hypr/hyprland.conf"

    def _lines(self) -> str:
        told = programs.run_in_session(self.user, str(self.root / "usr/bin/Hyprland"), "--version")
        found = re.search(r"(\d+)\.(\d+)\.\d+", told)
        if (version := tuple(map(int, found.groups())) if found else ()) < FIRST_WITH_RULE:
            raise GazekeyError("Only Hyprland 0.49 and later can draw over the lock screen.")
        rule = "above_lock 2, match:namespace gazekey" if version >= NEW_SYNTAX else "abovelock true, gazekey"
        return f"{BEGIN}\nexec-once = gazekey agent --above-lock\nlayerrule = {rule}\n{END}\n"

    def _put(self, lines: str) -> None:
        with programs.rights_of(self.user):
            path = self._file.resolve()  # often a link into the user's own repository
            before = path.read_bytes().decode(errors="surrogateescape")
            rest = OUR_LINES.sub("", before)
            after = rest + ("\n" if lines and rest and not rest.endswith("\n") else "") + lines
            if after != before:
                write_atomically(path, after.encode(errors="surrogateescape"), path.stat().st_mode & 0o777)
