"""What the window shows, as plain values."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from gazekey.common.stimulus import NO_GUIDE, NO_TINT, NO_VEIL, Dot, Guide, Tint, Veil


class Mode(Enum):
    HIDDEN = auto()
    COVER = auto()  # the whole screen, with the keyboard
    BANNER = auto()  # the verdict alone; keys and clicks go to what lies beneath
    VEIL = auto()  # as does a veil


class Verdict(NamedTuple):
    passed: bool
    message: str
    tries_left: int = -1  # none apply


@dataclass(frozen=True)
class Scene:
    covers: bool = False
    title: str = ""
    notice: str = ""  # the watcher's
    awaits_key: bool = False
    may_cancel: bool = False
    hint: str = ""
    preview: bytes = b""
    advice: str = ""
    dot: Dot | None = None
    tint: Tint = NO_TINT
    guide: Guide = NO_GUIDE
    smile: float | None = None
    progress: float | None = None
    verdict: Verdict | None = None
    veil: Veil = NO_VEIL

    @property
    def mode(self) -> Mode:
        if self.covers:
            return Mode.COVER
        if self.veil.opacity > 0:  # the engine is timing its light
            return Mode.VEIL
        return Mode.BANNER if self.verdict else Mode.HIDDEN
