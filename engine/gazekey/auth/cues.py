"""What a login asks of the user beside following the dot: one move at a time, in words only if it stalls."""

import math

from gazekey.auth.procedure import Event
from gazekey.common.stimulus import NO_GUIDE, NO_SMILE, Guide, Hint, Smile

STALLED_SECONDS = 2.0  # words take the eyes off the dot, so they come late


class Cues:
    """Gives only what has changed."""

    def __init__(self) -> None:
        self._shown: list[Event] = [NO_GUIDE, NO_SMILE, Hint.NONE]
        self._words, self._words_due = Hint.NONE, math.inf

    def show(
        self, now: float, guide: Guide = NO_GUIDE, smile: Smile = NO_SMILE, if_stalled: Hint = Hint.NONE
    ) -> list[Event]:
        if if_stalled is not self._words:
            self._words, self._words_due = if_stalled, now + STALLED_SECONDS
        wanted: list[Event] = [guide, smile, if_stalled if now >= self._words_due else Hint.NONE]
        before, self._shown = self._shown, wanted
        return [new for new, old in zip(wanted, before, strict=True) if new != old]
