"""Where PAM's files would refuse somebody who expects to get in. `doctor` and an upgrade say so."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from gazekey.setup.pam_files import Mode, PamFiles

SPARE_SCREENS = "sudo gazekey setup --second-factor --password-at-screens"
TRUST_STACK = "Add after_password to the confirm and second_factor lines, as pam_gazekey(8) says"


class Trouble(NamedTuple):
    message: str
    fix: str


def troubles(files: PamFiles, with_dot: Collection[str] = ()) -> Iterator[Trouble]:
    """`with_dot` are the services whose screens are set up to show it."""
    if unknown := files.unknown_arguments():
        yield Trouble(
            f"pam_gazekey.so has no argument {unknown[0]!r}, so gaze is off on that line.",
            f"Delete that word in {files.folders[0]}",
        )
    screens = [service for service in files.screens() if service not in with_dot]
    if files.shared_mode() is Mode.SECOND_FACTOR and screens:
        yield Trouble(screens_refuse(screens), SPARE_SCREENS)
    if files.mode() and (modules := files.unseen_password_modules()):
        yield Trouble(
            f"gazekey cannot see whether {modules[0]} accepted a password. For its users, no password "
            "turns gaze back on, and second-factor mode refuses them.",
            TRUST_STACK,
        )


def screens_refuse(screens: list[str]) -> str:
    names = ", ".join(screens)
    return f"While a screen cannot show the dot, second-factor mode refuses its users there: {names}."
