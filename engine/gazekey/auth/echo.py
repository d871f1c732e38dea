"""How the screen's light came back at enrolment, and what that allows on today's display."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from gazekey.common.stimulus import DisplayKind


@dataclass(frozen=True)
class Echo:
    delay: float  # seconds from sending a tint to the start of its step
    contrast: float  # how far the features' contrast moves, as a share of the skin's move
    display: DisplayKind | None = None  # a look of version 0.4 does not say
    lag: float | None = None  # the part of the delay that the display reported as its own

    @classmethod
    def from_arrays(cls, parts: Mapping[str, Any]) -> "Echo":
        return cls(
            float(parts["delay"]),
            float(parts["contrast"]),
            DisplayKind(str(parts["display"])) if "display" in parts else None,
            float(parts["lag"]) if "lag" in parts else None,
        )

    def on(self, display: DisplayKind, lag: float | None) -> "Echo":
        """With the delay to expect from that display's reports, or from sending if its `lag` is None."""
        if lag is None:
            share = 0.0
        elif self.lag is not None and (display is self.display or _sees_screen(display, self.display)):
            share = self.lag
        elif _sees_screen(display):
            share = lag  # the enrolled display's is unknown, so this one must be as quick in all
        else:
            share = 0.0
        return replace(self, delay=self.delay - share)


def expected_echo(enrolled: Sequence[Echo], display: DisplayKind, lag: float | None) -> Echo:
    """The slowest of this kind of display, since a face does not tell the camera; else the quickest."""
    own = [echo.on(display, lag) for echo in enrolled if echo.display in (display, None)]
    if own:
        return max(own, key=lambda echo: echo.delay)
    return min((echo.on(display, lag) for echo in enrolled), key=lambda echo: echo.delay)


def _sees_screen(*displays: DisplayKind | None) -> bool:
    """A terminal's client knows only when it wrote a tint, and not when the terminal drew it."""
    return DisplayKind.TERMINAL not in displays
