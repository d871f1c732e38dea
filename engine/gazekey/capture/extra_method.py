"""A further method that follows each enrolment and each login. It can only refuse."""

from collections.abc import Callable, Iterable, Mapping
from typing import Protocol, TypeAlias

from gazekey.auth.procedure import ExtraChallenge, ExtraEnrolment
from gazekey.common.arrays import Array
from gazekey.common.stimulus import Area
from gazekey.models.networks import Networks
from gazekey.vision.observer import Observer

MakeObserver: TypeAlias = Callable[[Networks], Observer]
Stored: TypeAlias = Iterable[Mapping[str, Array]]  # what its enrolments gave, one for each look


class ExtraMethod(Protocol):
    enrolment_seconds: float
    login_seconds: float
    observer: MakeObserver

    def enrolment(self, area: Area) -> ExtraEnrolment: ...

    def require_enrolled(self, stored: Stored) -> object:
        """Raises `RefusedError` unless `challenge` could use them."""

    def challenge(self, area: Area, stored: Stored) -> ExtraChallenge: ...
