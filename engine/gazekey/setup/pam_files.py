"""What PAM's files say of gazekey."""

import contextlib
import grp
import os
import re
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from gazekey.common.pam_names import ARGUMENTS, SCREENS

SECOND_FACTOR_GROUP = "gazekey-second-factor"
MODULE = "pam_gazekey.so"
OTHER_PASSWORD_MODULES = ("pam_sss.so", "pam_ldap.so", "pam_krb5.so", "pam_winbind.so", "pam_systemd_home.so")
SYSTEM_AUTH = "system-auth"
HOMED_USERS = Path("/var/lib/systemd/home")
# The package managers' leavings, and editors', which PAM never reads.
LEAVINGS = re.compile(r".*(\.pam-(old|new)|\.dpkg-\w+|\.(pac|rpm)(new|save)|\.bak|~)")


class Mode(Enum):
    """The weakest first."""

    FIRST_FACTOR = "in place of the password"
    SECOND_FACTOR_OFF_SCREENS = "besides the password, but login and lock screens take the password alone"
    SECOND_FACTOR = "besides the password"


@dataclass(frozen=True)
class PamFiles:
    folders: tuple[Path, ...] = (Path("/etc/pam.d"), Path("/usr/lib/pam.d"))

    @classmethod
    def from_environment(cls) -> "PamFiles":
        """A sandbox's, for the commands that change nothing in them."""
        folder = os.environ.get("GAZEKEY_PAM_CONFDIR")
        return cls((Path(folder),)) if folder else cls()

    @property
    def shared(self) -> Path:
        """The stack that the services include."""
        debians, others = self.folders[0] / "common-auth", self.folders[0] / SYSTEM_AUTH
        return others if others.exists() and not debians.exists() else debians

    def mode(self) -> Mode | None:
        """The strongest that any file asks for."""
        return max(filter(None, map(self._mode_of, self._all())), key=list(Mode).index, default=None)

    def shared_mode(self) -> Mode | None:
        return self._mode_of(self.shared)

    def module_lines(self, *stacks: Path) -> list[list[str]]:
        """The arguments of each."""
        lines = (line for stack in stacks or self._all() for line in _lines(stack))
        return [re.findall(r"\[[^]]*]|\S+", line.partition(MODULE)[2]) for line in lines if MODULE in line]

    def unknown_arguments(self) -> list[str]:
        names = {word.lstrip("[").partition("=")[0] for words in self.module_lines() for word in words}
        return sorted(names - ARGUMENTS)

    def unseen_password_modules(self) -> list[str]:
        """Those whose verdict gazekey cannot read, unless root has told it to trust the stack."""
        reporting = [words for words in self.module_lines() if {"confirm", "second_factor"} & set(words)]
        if reporting and all("after_password" in words for words in reporting):
            return []
        text = "\n".join(_lines(self.shared))
        if not any(HOMED_USERS.glob("*.identity")):  # Arch names the module whether or not it has users
            text = text.replace("pam_systemd_home.so", "")
        return [module for module in OTHER_PASSWORD_MODULES if module in text]

    def screens(self) -> list[str]:
        """The installed login and lock screens."""
        return [name for name in SCREENS if any((folder / name).exists() for folder in self.folders)]

    def needs_gaze(self, user: str) -> bool:
        return self.mode() not in (None, Mode.FIRST_FACTOR) and user in second_factor_users()

    def _all(self) -> list[Path]:
        paths = (path for folder in self.folders for path in folder.glob("*"))
        return [path for path in paths if not LEAVINGS.fullmatch(path.name)]

    def _mode_of(self, stack: Path) -> Mode | None:
        asking = [words for words in self.module_lines(stack) if "confirm" not in words]
        if not any("second_factor" in words for words in asking):
            return Mode.FIRST_FACTOR if asking else None
        spares_screens = any(":".join(SCREENS[:2]) in line for line in _lines(stack))
        return Mode.SECOND_FACTOR_OFF_SCREENS if spares_screens else Mode.SECOND_FACTOR


def second_factor_users() -> list[str]:
    with contextlib.suppress(KeyError):
        return grp.getgrnam(SECOND_FACTOR_GROUP).gr_mem
    return []


def _lines(stack: Path) -> list[str]:
    """As PAM reads them: a backslash continues a line."""
    text = stack.read_text(errors="replace") if stack.is_file() and os.access(stack, os.R_OK) else ""
    return re.sub(r"#.*", "", text).replace("\\\n", " ").splitlines()
