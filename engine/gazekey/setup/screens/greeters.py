"""SDDM and LightDM start the drawer through a hook, which goes on to whatever they ran before."""

from dataclasses import dataclass
from pathlib import Path

from gazekey.setup import programs
from gazekey.setup.screens.screen import Fault, holds, last_value, write_drop_in

HOOK = "/usr/libexec/gazekey/greeter"
DROP_IN = "zz-gazekey.conf"  # read last
NEXT_START = "from its next start"
NOT_STARTED = "{} does not start the program that shows the dot, or its own settings have changed."


def _hooked(command: str | None) -> str:
    """Root may have put the hook in by hand."""
    return command if command and command.startswith(HOOK) else f"{HOOK} {command or ''}".strip()


def _files(root: Path, folders: tuple[str, ...], pattern: str) -> list[Path]:
    found = (path for folder in folders for path in sorted((root / folder).glob(pattern)))
    return [path for path in found if path.name != DROP_IN]


@dataclass
class Sddm:
    root: Path
    name: str = "SDDM"
    service: str = "sddm"

    def is_installed(self) -> bool:
        return (self.root / "usr/bin/sddm").exists()

    def turn_on(self) -> str:
        write_drop_in(self._drop_in, self._text())
        return NEXT_START

    def turn_off(self) -> None:
        self._drop_in.unlink(missing_ok=True)

    def fault(self) -> Fault | None:
        if not holds(self._drop_in, self._text()):
            return Fault(NOT_STARTED.format(self.name))
        main = self.root / "etc/sddm.conf"  # which overrides every drop-in
        is_wayland = last_value([*self._others(), main], "General", "DisplayServer") == "wayland"
        section, key = ("Wayland", "CompositorCommand") if is_wayland else ("X11", "DisplayCommand")
        if (command := last_value([main], section, key)) is not None and not command.startswith(HOOK):
            return Fault(
                f"{main} sets {key}, which overrides gazekey's.", f"Write there: {key}={_hooked(command)}"
            )
        return None

    @property
    def _drop_in(self) -> Path:
        return self.root / "etc/sddm.conf.d" / DROP_IN

    def _others(self) -> list[Path]:
        return _files(self.root, ("usr/lib/sddm/sddm.conf.d", "etc/sddm.conf.d"), "[!.]*")

    def _text(self) -> str:
        """Each distribution builds in its own defaults, and a wrong compositor would show no greeter."""
        example = programs.run(str(self.root / "usr/bin/sddm"), "--example-config")
        defaults = dict(line.partition("=")[::2] for line in example.splitlines())
        text = ""
        for section, key in (("X11", "DisplayCommand"), ("Wayland", "CompositorCommand")):
            if command := last_value(self._others(), section, key) or defaults.get(key):
                text += f"[{section}]\n{key}={_hooked(command)}\n"
        return text


@dataclass
class LightDm:
    root: Path
    name: str = "LightDM"
    service: str = "lightdm"

    def is_installed(self) -> bool:
        return any((self.root / folder / "lightdm").exists() for folder in ("usr/sbin", "usr/bin"))

    def turn_on(self) -> str:
        write_drop_in(self._drop_in, self._text())
        return NEXT_START

    def turn_off(self) -> None:
        self._drop_in.unlink(missing_ok=True)

    def fault(self) -> Fault | None:
        if not holds(self._drop_in, self._text()):
            return Fault(NOT_STARTED.format(self.name))
        script = last_value([self._main], "Seat:seat0", "display-setup-script")
        if script is not None and not script.startswith(HOOK):
            fix = f"Write there: display-setup-script={_hooked(script)}"
            return Fault(f"{self._main} overrides gazekey's script for seat0.", fix)
        return None

    @property
    def _main(self) -> Path:
        return self.root / "etc/lightdm/lightdm.conf"

    @property
    def _drop_in(self) -> Path:
        return self.root / "etc/lightdm/lightdm.conf.d" / DROP_IN

    def _text(self) -> str:
        """The camera's seat by name, since that section wins over `Seat:*` in any file."""
        bases = ("usr/share", "usr/local/share", "etc/xdg", "etc")
        folders = tuple(f"{base}/lightdm/lightdm.conf.d" for base in bases)
        files = [*_files(self.root, folders, "*.conf"), self._main]
        sections = ("Seat:seat0", "Seat:*", "SeatDefaults")
        scripts = (last_value(files, section, "display-setup-script") for section in sections)
        return f"[Seat:seat0]\ndisplay-setup-script={_hooked(next(filter(None, scripts), None))}\n"
