"""What the window needs of a display server."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Protocol, TypeAlias

from gazekey.common.stimulus import DisplayKind
from gazekey.display.monitors import Monitor
from gazekey.display.scene import Scene

Presented: TypeAlias = Callable[[float], None]  # gets seconds of CLOCK_MONOTONIC


class Event(Enum):
    ENTER = auto()
    ESCAPE = auto()
    OTHER_KEY = auto()  # which one is never looked at: it may be part of a password
    CLICK = auto()
    MONITORS_CHANGED = auto()


KEYSYMS = {0xFF1B: Event.ESCAPE, 0xFF0D: Event.ENTER, 0xFF8D: Event.ENTER}  # the last is the keypad's


class Surface(Protocol):
    kind: DisplayKind
    above_lock: bool
    on_event: Callable[[Event], None]

    def fileno(self) -> int: ...

    def read(self) -> None:
        """Handles what the server has sent, without waiting. Raises `GazekeyError` if it has gone."""

    def monitors(self) -> list[Monitor]:
        """The primary comes first."""

    def show(self, scene: Scene, monitor: Monitor, presented: Presented | None) -> None:
        """`presented` is not called if this picture never reaches the screen."""

    def hide(self) -> None: ...

    def close(self) -> None: ...
