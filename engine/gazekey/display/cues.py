"""Words in the place of the dot, for greeters and lockers that show only PAM's messages."""

from collections.abc import Callable

from gazekey.stimulus import Dot, Hint

WORDS = {
    Dot(-1, 1): "↖ top left",
    Dot(0, 1): "↑ top",
    Dot(1, 1): "↗ top right",
    Dot(-1, 0): "← left",
    Dot(1, 0): "→ right",
    Dot(-1, -1): "↙ bottom left",
    Dot(0, -1): "↓ bottom",
    Dot(1, -1): "↘ bottom right",
}
BRIEFING = "Glance at the screen's edge where each arrow points"


class Cues:
    def __init__(self, tell: Callable[[str], None]) -> None:
        self._tell = tell
        self._count = 0

    def draw(self, stimulus: Dot | str) -> None:
        if isinstance(stimulus, Dot):
            self._count += 1  # so that the same place twice still looks new
            self._tell(f"{self._count}. {WORDS[stimulus]}")
        elif stimulus:
            self._tell(BRIEFING if stimulus == Hint.FOLLOW else stimulus)
