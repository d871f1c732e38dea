"""One lock or login screen, as `setup` and `doctor` see it."""

import configparser
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, Protocol

from gazekey.common.files import write_atomically

SETUP = "sudo gazekey setup"
HEADING = "# Written by `gazekey setup`. `gazekey setup --undo` removes it.\n"


class Fault(NamedTuple):
    message: str
    fix: str = SETUP


class Screen(Protocol):
    name: str
    service: str  # PAM's

    def is_installed(self) -> bool: ...

    def turn_on(self) -> str:
        """Returns what the user must know."""

    def turn_off(self) -> None: ...

    def fault(self) -> Fault | None: ...


def last_value(files: Iterable[Path], section: str, key: str) -> str | None:
    """From INI files, of which the later override the earlier."""
    value = None
    for path in filter(Path.is_file, files):
        parser = configparser.ConfigParser(
            interpolation=None, strict=False, allow_no_value=True, delimiters="=", comment_prefixes="#"
        )
        lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
        parser.read_string("\n".join(["[General]", *map(str.strip, lines)]))  # no line continues another
        value = parser.get(section, key, fallback=value)
    return value


def write_drop_in(path: Path, text: str) -> None:
    if not path.parent.is_dir():
        path.parent.mkdir()
        path.parent.chmod(0o755)  # whatever root's umask
    write_atomically(path, (HEADING + text).encode(), 0o644)


def holds(path: Path, text: str) -> bool:
    return path.is_file() and path.read_text(errors="replace") == HEADING + text
