"""Shows the engine's settings, and changes one while keeping the rest of the file."""

import contextlib
import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import tomlkit

from gazekey.common.errors import BadInputError, GazekeyError
from gazekey.common.files import write_atomically
from gazekey.common.settings import Settings, read_settings, read_value, require_known
from gazekey.setup.pam_files import Mode

# A slip in these would hide every enrolment, or the engine.
BY_HAND = ("bus", "state", "runtime", "users")


def current_values(path: Path) -> dict[str, Any]:
    """As JSON has them. The default of `sensor_uid` is the engine's own uid, which is not ours."""
    values: dict[str, Any] = json.loads(json.dumps(asdict(_read(path)), default=str))
    return values if "sensor_uid" in named_keys(path) else values | {"sensor_uid": None}


def named_keys(path: Path) -> list[str]:
    return list(_document(path))


def checked(path: Path, key: str, words: Sequence[str], mode: Mode | None) -> Any:
    """The value that the words of a command line stand for; None if there is none."""
    if not words and key in named_keys(path) and key not in BY_HAND:
        return None  # also a misspelt one, which stops the engine
    require_known(key)
    if key in BY_HAND:
        raise BadInputError(f"A slip in {key} would turn gaze off for everybody, so edit {path} by hand.")
    if not words:
        return None
    if len(words) > 1 and key != "camera":
        raise BadInputError(f"{key} takes one value.")
    value = list(words) if key == "camera" else _literal(words[0])
    _require_usable(key, replace(Settings(), **{key: read_value(key, value)}))
    if key == "ma2018" and value and mode not in (None, Mode.FIRST_FACTOR):
        raise BadInputError(
            "Until they enrol again, second-factor mode would refuse its users. "
            f"Keep a root shell open, and edit {path} by hand."
        )
    return value


def write_setting(path: Path, key: str, value: Any) -> None:
    """None takes the setting out."""
    document = _document(path)
    if value is None:
        document.pop(key, None)
    else:
        document[key] = value
    write_atomically(path, tomlkit.dumps(document).encode(), 0o644)


def _require_usable(key: str, settings: Settings) -> None:
    """A sensor that is named and missing turns gaze off."""
    from gazekey.sensors.choose import find_cameras, find_tracker

    try:
        for camera in settings.camera:
            find_cameras(replace(settings, camera=(camera,)), lid_closed=False)
        if settings.tracker:
            find_tracker(settings)
    except GazekeyError as error:
        raise BadInputError(str(error)) from error
    if key.endswith("models") and not (folder := getattr(settings, key)).is_dir():
        raise BadInputError(f"There is no folder {folder}.")


def _literal(word: str) -> Any:
    """A number or a switch as TOML writes it, and otherwise text."""
    with contextlib.suppress(ValueError):
        return tomlkit.value(word).unwrap()
    return word


def _read(path: Path) -> Settings:
    return read_settings(path) if path.exists() else Settings()


def _document(path: Path) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
    except ValueError as error:
        raise BadInputError(f"{path} is not TOML: {error}.") from error
