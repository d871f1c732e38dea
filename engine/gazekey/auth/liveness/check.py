"""What every liveness check is given, and what it offers."""

from typing import NamedTuple, Protocol

from gazekey.auth.evidence import Answer
from gazekey.auth.head_turn import HeadTurn
from gazekey.auth.identity import FaceMatch
from gazekey.auth.liveness.reflection import Reflection
from gazekey.auth.look import Look
from gazekey.auth.smile_meter import SmileMeter
from gazekey.common.sample import Need, Sample


class Sources(NamedTuple):
    reflection: Reflection
    turn: HeadTurn
    smile: SmileMeter
    face: FaceMatch
    look: Look


class LivenessCheck(Protocol):
    name: str
    advice: str  # for an owner whom it refused

    def __init__(self, sources: Sources) -> None: ...

    def needs(self, time: float) -> Need: ...

    def see(self, sample: Sample) -> None: ...

    def answer(self) -> Answer | None: ...

    def margin(self) -> float | None:
        """For evaluation: above zero on the passing side, and None if nothing was measured."""
