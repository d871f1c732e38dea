"""The lock and login screens of one machine. Trouble with one never stops the others, or `setup`."""

import configparser
import contextlib
import pwd
from collections.abc import Iterator
from pathlib import Path

from gazekey.common.errors import GazekeyError
from gazekey.setup.screens.compositors import Hyprland, Plasma
from gazekey.setup.screens.gnome import Gdm, Gnome
from gazekey.setup.screens.greeters import LightDm, Sddm
from gazekey.setup.screens.screen import Fault, Screen

TROUBLE = (GazekeyError, OSError, configparser.Error)
SWAY = "sway's lock screen keeps the password: nothing can draw over it."


class InstalledScreens:
    def __init__(self, user: str, root: Path = Path("/")) -> None:
        self._everybodys: list[Screen] = [Gdm(root), Sddm(root), LightDm(root), Plasma(root)]
        own: list[Screen] = []
        with contextlib.suppress(KeyError):
            account = pwd.getpwnam(user)
            own = [Gnome(root, account), Hyprland(root, account)]
        self._own = [screen for screen in own if _is_installed(screen)]
        self.screens = [*self._own, *filter(_is_installed, self._everybodys)]
        self.notes = [SWAY] if (root / "usr/bin/sway").exists() else []

    def turn_on(self) -> list[str]:
        lines = []
        for screen in self.screens:
            try:
                when = screen.turn_on()
                fault = screen.fault()
            except TROUBLE as error:
                lines.append(f"{screen.name} keeps the password. {error}")
            else:
                warning = fault and f"{screen.name} keeps the password. {fault.message} Fix: {fault.fix}"
                lines.append(warning or f"{screen.name} shows the dot {when}.")
        return [*lines, *self.notes] or ["None was found that can show the dot."]

    def turn_off(self) -> list[str]:
        """Also where the display manager has been removed since, and could come back."""
        lines = []
        for screen in (*self._own, *self._everybodys):
            try:
                screen.turn_off()
            except TROUBLE as error:
                lines.append(f"WARNING: {screen.name}: {error}")
        return lines or ["Done."]

    def faults(self) -> Iterator[tuple[Screen, Fault | None]]:
        for screen in self.screens:
            try:
                yield screen, screen.fault()
            except TROUBLE as error:
                yield screen, Fault(str(error), "")


def _is_installed(screen: Screen) -> bool:
    with contextlib.suppress(OSError):  # as in another user's home
        return screen.is_installed()
    return False
