"""The steps from an installed package to a gaze sudo. PAM changes last, and only after a passed trial."""

import json
import re
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from gazekey.common.errors import BadInputError, GazekeyError
from gazekey.common.files import write_atomically
from gazekey.common.outcome import Outcome, Status
from gazekey.common.settings import DEFAULT_FILE, system_settings
from gazekey.models.fetch import fetch
from gazekey.sensors.choose import find_cameras
from gazekey.setup import pam_profiles

TRIALS = 3


class Step(NamedTuple):
    title: str
    run: Callable[[], str]


@dataclass(frozen=True)
class Setup:
    user: str
    cameras: Sequence[Path]
    models_from: Path | None
    second_factor: bool
    enrolled: Callable[[], bool]
    enrol: Callable[[], Outcome]
    try_login: Callable[[], Outcome]

    def steps(self) -> list[Step]:
        mode = "besides the password" if self.second_factor else "in place of the password"
        return [
            Step("Get the models", self._get_models),
            Step("Pick the camera", self._pick_camera),
            Step("Start the engine", self._start_engine),
            Step(f"Enrol {self.user}", self._enrol),
            Step("Try a login", self._try),
            Step(f"Let PAM ask for gaze {mode}", self._enable),
        ]

    def _get_models(self) -> str:
        folder = system_settings().models
        fetch(folder, source=self.models_from)
        for each in (folder, folder.parent):  # whatever root's umask, the engine must get in
            each.chmod(each.stat().st_mode | 0o055)
        return f"In {folder}."

    def _pick_camera(self) -> str:
        if self.cameras:
            _name_cameras(self.cameras)
        return ", then ".join(map(str, find_cameras(system_settings(), lid_closed=False)))

    def _start_engine(self) -> str:
        _run("systemctl", "enable", "--quiet", "gazekey.service")
        _run("systemctl", "restart", "gazekey.service")
        return "Running."

    def _enrol(self) -> str:
        if self.enrolled():
            return "Already enrolled; `gazekey enroll` would start afresh."
        if (outcome := self.enrol()).status is not Status.OK:
            raise GazekeyError(outcome.message)
        return outcome.message

    def _try(self) -> str:
        for _ in range(TRIALS):
            if (outcome := self.try_login()).status is not Status.NO_MATCH:
                break
        if outcome.status is not Status.MATCH:
            raise GazekeyError(f"{outcome.message} PAM was left as it is.")
        return outcome.message

    def _enable(self) -> str:
        if self.second_factor:
            _run(
                "/usr/sbin/usermod", "--append", "--groups", pam_profiles.SECOND_FACTOR_GROUP, "--", self.user
            )
        pam_profiles.enable(second_factor=self.second_factor)
        return "Done. Try: sudo -k true"


def _name_cameras(cameras: Sequence[Path]) -> None:
    """Changes that one line, and keeps the rest of the file."""
    if missing := [path for path in cameras if not (path.is_char_device() or path.is_socket())]:
        raise BadInputError(f"There is no camera at {missing[0]}.")
    text = DEFAULT_FILE.read_text(encoding="utf-8-sig") if DEFAULT_FILE.exists() else ""
    rest = re.sub(r"(?m)^\s*camera\s*=\s*(\[[^\]]*\]|\S).*\n?", "", text)
    line = f"camera = {json.dumps([str(path.absolute()) for path in cameras], ensure_ascii=False)}\n"
    write_atomically(DEFAULT_FILE, (line + rest).encode(), 0o644)


def _run(*command: str) -> None:
    if subprocess.run(command, check=False).returncode:
        raise GazekeyError(f"This failed: {' '.join(command)}")
