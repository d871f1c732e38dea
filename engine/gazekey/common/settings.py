"""The engine's settings. A bad or unknown one stops it, with a message that names it."""

import difflib
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gazekey.common.bus_names import SYSTEM_BUS
from gazekey.common.errors import BadInputError
from gazekey.common.inputs import parse_toml, require_regular

DEFAULT_FILE = Path("/etc/gazekey/engine.toml")
SANDBOX_VARIABLE = "GAZEKEY_CONFIG"
MAX_BYTES = 65536
LEVELS = ("standard", "strict")
MAX_FAILURES = 5
PASSWORD_HOURS = 72


@dataclass(frozen=True)
class Settings:
    bus: str = SYSTEM_BUS
    state: Path = Path("/var/lib/gazekey/users")
    runtime: Path = Path("/run/gazekey")
    models: Path = Path("/var/lib/gazekey/models")
    camera: tuple[Path, ...] = ()  # in order of preference
    tracker: Path | None = None
    sensor_uid: int = field(default_factory=os.geteuid)
    security: str = "standard"
    ma2018: bool = False
    ma2018_models: Path | None = None  # in place of the shipped ones
    max_failures: int = MAX_FAILURES
    password_hours: int = PASSWORD_HOURS
    users: Mapping[str, int] | None = None  # stands in for the system's accounts


def _text(value: Any) -> str:
    if not isinstance(value, str) or not value:
        raise ValueError("text in quotes")
    return value


def _switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("true or false")
    return value


def _path(value: Any) -> Path:
    if not isinstance(value, str) or not value.startswith("/") or "\0" in value:
        raise ValueError("an absolute path in quotes")
    return Path(value)


def _paths(value: Any) -> tuple[Path, ...]:
    return tuple(map(_path, value if isinstance(value, list) else [value]))


def _whole(low: int, high: int) -> Callable[[Any], int]:
    def check(value: Any) -> int:
        if type(value) is not int or not low <= value <= high:
            raise ValueError(f"a whole number from {low} to {high}")
        return value

    return check


def _level(value: Any) -> str:
    if not isinstance(value, str) or value not in LEVELS:
        raise ValueError(" or ".join(f'"{name}"' for name in LEVELS))
    return value


def _users(value: Any) -> dict[str, int]:
    if not isinstance(value, dict):
        raise ValueError("a table of names and uids")
    return {name: _uid(uid) for name, uid in value.items()}


_uid = _whole(0, 2**32 - 2)
_READERS: dict[str, Callable[[Any], Any]] = {
    "bus": _text,
    "state": _path,
    "runtime": _path,
    "models": _path,
    "camera": _paths,
    "tracker": _path,
    "sensor_uid": _uid,
    "security": _level,
    "ma2018": _switch,
    "ma2018_models": _path,
    "max_failures": _whole(1, MAX_FAILURES),
    "password_hours": _whole(1, PASSWORD_HOURS),
    "users": _users,
}
KEYS = tuple(_READERS)


def settings_file() -> Path:
    """A sandbox's, for `config` and `doctor`. The engine itself never takes it from the environment."""
    return Path(os.environ.get(SANDBOX_VARIABLE) or DEFAULT_FILE)


def system_settings() -> Settings:
    return read_settings(DEFAULT_FILE) if DEFAULT_FILE.exists() else Settings()


def read_settings(path: Path) -> Settings:
    written = _load(path)
    try:
        return Settings(**{key: read_value(key, value) for key, value in written.items()})
    except BadInputError as error:
        raise BadInputError(f"{path}: {error}") from error


def require_known(key: str) -> None:
    if key not in _READERS:
        nearest = difflib.get_close_matches(key, _READERS, n=1, cutoff=0)[0]
        raise BadInputError(f"there is no setting {key!r}. The nearest is {nearest!r}.")


def read_value(key: str, value: Any) -> Any:
    require_known(key)
    try:
        return _READERS[key](value)
    except ValueError as error:
        raise BadInputError(f"{key} must be {error}, not {value!r}.") from error


def _load(path: Path) -> dict[str, Any]:
    require_regular(path)
    with path.open("rb") as file:
        about = os.fstat(file.fileno())
        if about.st_uid not in (0, os.geteuid()) or about.st_mode & 0o022:
            raise BadInputError(f"{path} names the sensors, so only root or the engine's user may write it.")
        if len(content := file.read(MAX_BYTES + 1)) > MAX_BYTES:
            raise BadInputError(f"{path} is over {MAX_BYTES} bytes.")
    try:
        return parse_toml(content)
    except ValueError as error:
        raise BadInputError(f"{path} is not TOML: {error}.") from error
