"""The steps from an installed package to a gaze sudo. PAM changes last, and only after a passed trial."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from gazekey.common.errors import BadInputError, GazekeyError
from gazekey.common.outcome import Outcome, Status
from gazekey.common.settings import DEFAULT_FILE, system_settings
from gazekey.models.fetch import fetch
from gazekey.sensors.choose import find_cameras
from gazekey.setup import pam_profiles
from gazekey.setup.pam_files import SECOND_FACTOR_GROUP, Mode, PamFiles
from gazekey.setup.pam_warnings import SPARE_SCREENS, TRUST_STACK, screens_refuse, troubles
from gazekey.setup.programs import run
from gazekey.setup.screens.installed import InstalledScreens
from gazekey.setup.settings_file import write_setting

TRIALS = 3
LOCAL_ACCOUNTS = Path("/etc/passwd")
STILL_REFUSED = "SSH by password refuses {}. A text console takes the password alone."


class Step(NamedTuple):
    title: str
    run: Callable[[], str]


def choose_mode(current: Mode | None, second_factor: bool | None, password_at_screens: bool | None) -> Mode:
    """What is not asked for stays as it is, so running `setup` again never lowers the mode."""
    if second_factor is None:
        second_factor = current not in (None, Mode.FIRST_FACTOR)
    if not second_factor:
        if password_at_screens is not None:
            raise BadInputError("--password-at-screens and its opposite go with --second-factor.")
        return Mode.FIRST_FACTOR
    if password_at_screens is None:
        password_at_screens = current is Mode.SECOND_FACTOR_OFF_SCREENS
    return Mode.SECOND_FACTOR_OFF_SCREENS if password_at_screens else Mode.SECOND_FACTOR


@dataclass(frozen=True)
class Setup:
    user: str
    cameras: Sequence[Path]
    models_from: Path | None
    mode: Mode
    files: PamFiles
    screens: InstalledScreens
    enrolled: Callable[[], bool]
    enrol: Callable[[], Outcome]
    try_login: Callable[[], Outcome]

    def require_way_in(self, *, screens_may_refuse: bool) -> None:
        """Before anything changes: second-factor mode must shut nobody out who has not asked for that."""
        pam_profiles.require_supported(self.mode, self.files)
        if self.mode is Mode.FIRST_FACTOR:
            return
        if self.mode is Mode.SECOND_FACTOR and not screens_may_refuse and (screens := self.files.screens()):
            raise BadInputError(
                f"{screens_refuse(screens)} To let them take the password alone, run: {SPARE_SCREENS}. "
                "To be refused there, pass --no-password-at-screens."
            )
        if (modules := self.files.unseen_password_modules()) and not _is_local(self.user):
            raise BadInputError(
                f"gazekey cannot see whether {modules[0]} accepted a password. {TRUST_STACK}."
            )

    def steps(self) -> list[Step]:
        return [
            Step("Get the models", self._get_models),
            Step("Pick the camera", self._pick_camera),
            Step("Start the engine", self._start_engine),
            Step(f"Enrol {self.user}", self._enrol),
            Step("Try a login", self._try),
            Step("Show the dot on the lock and login screens", lambda: "\n".join(self.screens.turn_on())),
            Step(f"Let PAM ask for gaze {self.mode.value}", self._enable),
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
        run("systemctl", "enable", "--quiet", "gazekey.service")
        run("systemctl", "restart", "gazekey.service")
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
        if outcome.status is not Status.OK:
            raise GazekeyError(f"{outcome.message} PAM was left as it is.")
        return outcome.message

    def _enable(self) -> str:
        notes = []
        if self.mode is not Mode.FIRST_FACTOR:
            run("/usr/sbin/usermod", "--append", "--groups", SECOND_FACTOR_GROUP, "--", self.user)
            notes.append(STILL_REFUSED.format(self.user))
        pam_profiles.enable(self.mode, self.files)
        with_dot = [screen.service for screen, fault in self.screens.faults() if not fault]
        notes += [trouble.message for trouble in troubles(self.files, with_dot)]
        return " ".join(["Done.", *notes, "Try: sudo -k true"])


def _is_local(user: str) -> bool:
    return any(
        line.startswith(f"{user}:") for line in LOCAL_ACCOUNTS.read_text(errors="replace").splitlines()
    )


def _name_cameras(cameras: Sequence[Path]) -> None:
    """Changes that one setting, and keeps the rest of the file."""
    settings = system_settings()  # refuses a bad file by name
    for path in cameras:
        find_cameras(replace(settings, camera=(path,)), lid_closed=False)
    write_setting(DEFAULT_FILE, "camera", [str(path.absolute()) for path in cameras])
