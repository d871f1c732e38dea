"""Checks each link between a PAM prompt and the camera, and names the fix."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from gazekey.common.errors import GazekeyError
from gazekey.common.outcome import Outcome, Status
from gazekey.common.settings import Settings, read_settings
from gazekey.models import catalogue
from gazekey.setup.key_check import check_key
from gazekey.setup.pam_files import PamFiles
from gazekey.setup.pam_warnings import troubles
from gazekey.setup.screens.installed import InstalledScreens

POLKIT_ACTIONS = Path("/usr/share/polkit-1/actions/org.gazekey.policy")
FIXES = {
    Status.NO_CAMERA: "Plug in a colour camera, or name it: sudo gazekey setup --camera /dev/videoN",
    Status.NO_SPACE: "Free some space on that disk",
    Status.DAMAGED: "gazekey enroll",
    Status.PASSWORD_DUE: "sudo -k true, and type your password",
    Status.DENIED: "Run this from your own session, at the screen",
}


class Finding(NamedTuple):
    link: str
    ok: bool
    message: str
    fix: str = ""


def examine(
    settings_file: Path,
    status: Callable[[], Outcome],
    terminal: Callable[[], str],
    pam_files: PamFiles,
    screens: InstalledScreens | None,
) -> Iterator[Finding]:
    """A sandbox has no `screens`, and no polkit or key service of this machine's either."""
    settings = Settings()
    try:
        settings = read_settings(settings_file) if settings_file.exists() else settings
        yield Finding("settings", True, "valid")
    except (GazekeyError, OSError) as error:
        yield Finding("settings", False, str(error), "Correct that file; gazekey(1) lists the settings")
    yield _attempt(
        "models", lambda: _models(settings.models), f"sudo gazekey models fetch --to {settings.models}"
    )
    has_agent = False
    try:
        outcome = status()
        has_agent = bool(outcome.details.get("agent"))
        yield Finding("engine", True, "answers")
        message, _, fix = outcome.message.partition(" Run: ")
        yield Finding("login", outcome.status is Status.OK, message, fix or FIXES.get(outcome.status, ""))
    except GazekeyError as error:
        yield Finding("engine", False, str(error), "sudo systemctl restart gazekey; journalctl -u gazekey")
    yield _attempt("display", (lambda: "the window agent") if has_agent else terminal, "gazekey agent &")
    with_dot: set[str] = set()
    if screens:
        yield Finding("key", *check_key(settings.runtime))
        yield _attempt("polkit", _polkit, "Reinstall the package")
        faults = list(screens.faults())
        for screen, fault in faults:
            yield Finding(screen.name, not fault, *(fault or ("is set up to show the dot", "")))
        yield from (Finding("screens", True, note) for note in screens.notes)
        with_dot = {screen.service for screen in screens.screens}
        with_dot -= {screen.service for screen, fault in faults if fault}
    yield _attempt("pam", lambda: _pam(pam_files), "sudo gazekey setup")
    yield from (Finding("pam", False, *trouble) for trouble in troubles(pam_files, with_dot))


def _attempt(link: str, check: Callable[[], str], fix: str) -> Finding:
    try:
        return Finding(link, True, check())
    except (GazekeyError, OSError) as error:
        return Finding(link, False, str(error).partition(" Run: ")[0], fix)


def _models(folder: Path) -> str:
    for model in catalogue.ENGINE_MODELS:
        catalogue.read_model(folder, model)
    catalogue.read_embedder(folder)
    return "match their checksums"


def _polkit() -> str:
    if not POLKIT_ACTIONS.exists():
        raise GazekeyError(f"{POLKIT_ACTIONS} is missing, so only root can enrol.")
    return "knows gazekey's actions"


def _pam(files: PamFiles) -> str:
    if (mode := files.mode()) is None:
        raise GazekeyError("No PAM file asks for gaze.")
    if not any("confirm" in arguments for arguments in files.module_lines()):
        raise GazekeyError("No PAM file has the confirm line, so a password cannot turn gaze back on.")
    return f"asks for gaze {mode.value}"
