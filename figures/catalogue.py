"""Each figure that a page can hold: how it is drawn, and from which measurements."""

from collections.abc import Callable

from figures.measurements import Results, shown
from figures.tables import logins, real, reports
from figures.tables.headline import headline
from figures.tables.markdown import verbatim
from figures.tables.speed import login_speed

FIGURES: dict[str, tuple[Callable[..., str], tuple[str, ...]]] = {
    "headline": (headline, ("field", "live", "stills", "lfw", "folds", "login-speed")),
    "owners": (logins.owners, ("field",)),
    "attacks": (logins.attacks, ("live",)),
    "adapted-attacks": (logins.adapted_attacks, ("live",)),
    "other-logins": (reports.logins, ("others",)),
    "dots": (real.dots, ("dots", "noisy-dots")),
    "faces": (real.faces, ("lfw", "london")),
    "stills": (real.stills, ("stills",)),
    "real-smiles": (reports.printed_by_tests, ("real-smiles",)),
    "camera-sessions": (reports.sessions, ("watch",)),
    "watched-owners": (verbatim, ("watched-owners",)),
    "error-rates": (real.error_rates, ("folds",)),
    "takeovers": (real.takeovers, ("folds",)),
    "tracker-sessions": (reports.sessions, ("others",)),
    "events": (verbatim, ("events",)),
    "pupil": (verbatim, ("pupil",)),
    "analyses": (verbatim, ("analyses",)),
    "eberz2019": (reports.study, ("eberz2019",)),
    "ma2018": (reports.study, ("ma2018",)),
    "ma2018-networks": (verbatim, ("ma2018-networks",)),
    "realism": (str, ("realism",)),
    "rendered-stills": (str, ("rendered-stills",)),
    "faults": (reports.printed_by_tests, ("faults",)),
    "login-speed": (login_speed, ("login-speed",)),
    "command-speed": (reports.command_times, ("command-speed",)),
}


def draw(figure: str, results: Results) -> str:
    """With the commands behind it, which the README leaves to the manual."""
    function, names = FIGURES[figure]
    drawn = function(*map(results.read, names))
    commands = "; ".join(f"`{shown(name)}`" for name in names)
    return drawn if function is headline else f"{drawn}\n\nFrom {commands}."
