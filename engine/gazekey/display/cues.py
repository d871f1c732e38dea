"""Words in the place of the dot, for greeters and lockers that show only PAM's messages."""

from collections.abc import Callable

from gazekey.common.stimulus import Dot, Hint, Stimulus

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
REWORDED: dict[str, str] = {
    Hint.FOLLOW: "FaceCheck at the screen's edge where each arrow points",
    Hint.SHAKE: "Eyes on this • and shake your head gently",
}


class Cues:
    def __init__(self, tell: Callable[[str], None]) -> None:
        self._tell = tell
        self._count = 0

    def draw(self, stimulus: Stimulus) -> None:
        if isinstance(stimulus, Dot) and stimulus in WORDS:
            self._count += 1  # so that the same place twice still looks new
            self._tell(f"{self._count}. {WORDS[stimulus]}")
        elif isinstance(stimulus, str) and stimulus:
            self._tell(REWORDED.get(stimulus, stimulus))
