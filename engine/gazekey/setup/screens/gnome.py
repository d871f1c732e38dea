"""One extension of GNOME Shell draws for the user's session and for GDM. Each enables it on its own."""

import json
import pwd
import re
from dataclasses import dataclass
from pathlib import Path

from gazekey.setup import programs
from gazekey.setup.screens.screen import Fault, holds, last_value, write_drop_in

UUID = "dot@gazekey.org"
SCHEMA, SECTION = "org.gnome.shell", "org/gnome/shell"
SHELL = "usr/bin/gnome-shell"
DROP_IN = "95-gazekey"


@dataclass
class Gnome:
    root: Path
    user: pwd.struct_passwd
    name: str = "GNOME"
    service: str = "gdm-password"

    def is_installed(self) -> bool:
        return (self.root / SHELL).exists()

    def turn_on(self) -> str:
        self._list_in("enabled-extensions", wanted=True)
        self._list_in("disabled-extensions", wanted=False)
        return f"from the next login of {self.user.pw_name}"

    def turn_off(self) -> None:
        self._list_in("enabled-extensions", wanted=False)

    def fault(self) -> Fault | None:
        if fault := _unfit_extension(self.root):
            return fault
        if self._setting("get", "disable-user-extensions").strip() == "true":
            return Fault(
                "GNOME has turned all extensions off, as it does after a crash.",
                f"gsettings set {SCHEMA} disable-user-extensions false",
            )
        if UUID not in self._listed("enabled-extensions") or UUID in self._listed("disabled-extensions"):
            return Fault("gazekey's extension is disabled.", f"gnome-extensions enable {UUID}")
        return None

    def _list_in(self, key: str, *, wanted: bool) -> None:
        if (UUID in (names := self._listed(key))) != wanted:
            self._setting("set", key, repr([*names, UUID] if wanted else [n for n in names if n != UUID]))

    def _listed(self, key: str) -> list[str]:
        return _names(self._setting("get", key))

    def _setting(self, verb: str, *words: str) -> str:
        return programs.run_in_session(self.user, str(self.root / "usr/bin/gsettings"), verb, SCHEMA, *words)


@dataclass
class Gdm:
    root: Path
    name: str = "GDM"
    service: str = "gdm-password"

    def is_installed(self) -> bool:
        return (self.root / SHELL).exists() and self._folder.is_dir()

    def turn_on(self) -> str:
        write_drop_in(self._folder / DROP_IN, self._text())
        self._compile()
        return "from its next start"

    def turn_off(self) -> None:
        if (self._folder / DROP_IN).exists():
            (self._folder / DROP_IN).unlink()
            self._compile()

    def fault(self) -> Fault | None:
        if not holds(self._folder / DROP_IN, self._text()):
            return Fault("GDM does not load gazekey's extension, or its own list has changed.")
        return _unfit_extension(self.root)

    @property
    def _is_debians(self) -> bool:
        return (self.root / "usr/share/gdm/generate-config").exists()

    @property
    def _folder(self) -> Path:
        return self.root / ("usr/share/gdm/dconf" if self._is_debians else "etc/dconf/db/gdm.d")

    def _compile(self) -> None:
        if self._is_debians:
            programs.run(str(self.root / "usr/share/gdm/generate-config"))
        else:
            programs.run(str(self.root / "usr/bin/dconf"), "update")

    def _text(self) -> str:
        """Our list replaces any earlier one, so it must hold that one's names."""
        others = sorted(path for path in self._folder.glob("[!.]*") if path.name != DROP_IN)
        names = _names(last_value(others, SECTION, "enabled-extensions") or "")
        return f"[{SECTION}]\nenabled-extensions={list(dict.fromkeys([*names, UUID]))!r}\n"


def _names(listed: str) -> list[str]:
    """Of a GVariant list. An extension's name holds no quote."""
    return re.findall(r"""['"]([^'"]+)['"]""", listed)


def _unfit_extension(root: Path) -> Fault | None:
    metadata = root / "usr/share/gnome-shell/extensions" / UUID / "metadata.json"
    if not metadata.exists():
        return Fault("gazekey's extension is not installed.", "Reinstall the package")
    fits = json.loads(metadata.read_text())["shell-version"]
    version = programs.run(str(root / SHELL), "--version").strip().rpartition(" ")[2].partition(".")[0]
    if version not in fits:
        message = f"gazekey's extension is for GNOME {', '.join(fits)}, and this is {version}."
        return Fault(message, "Upgrade gazekey. Until then GNOME's lock and login screens take the password")
    return None
