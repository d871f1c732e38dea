"""What all recordings in a lab's folder must share, so that their figures may be pooled."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from gazekey.auth.policy import LEVELS
from gazekey.common.errors import BadInputError
from gazekey_attacks.lab.folder import first_recording
from gazekey_attacks.planning.plan import Security
from gazekey_eval.attempts.reader import open_attempt


class Setup(NamedTuple):
    simulated: bool
    security: Security

    def __str__(self) -> str:
        return f"{'simulated' if self.simulated else 'real'}, at security level {self.security}"

    @classmethod
    def of(cls, facts: Mapping[str, Any], source: object) -> "Setup":
        if not isinstance(facts.get("simulated"), bool) or facts.get("security") not in list(LEVELS):
            raise BadInputError(f"{source} is not from `gazekey lab`, or names an unknown security level.")
        return cls(facts["simulated"], facts["security"])

    @classmethod
    def in_folder(cls, lab: Path) -> "Setup | None":
        if (first := first_recording(lab)) is None:
            return None
        with open_attempt(first) as file:
            return cls.of(file.facts, first)

    def require(self, facts: Mapping[str, Any], source: object) -> None:
        if (other := self.of(facts, source)) != self:
            raise BadInputError(f"{source} is {other}; the folder is {self}. Use a folder for each.")
