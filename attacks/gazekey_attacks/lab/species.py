"""Who or what is put before the camera in a lab session."""

import re
from dataclasses import dataclass
from typing import Any, ClassVar

from gazekey.common.errors import BadInputError
from gazekey_attacks.attack import Attack, Role

GENUINE, IMPOSTOR = "genuine", "impostor"
ENROLMENT = "enrolment"  # its folder lies beside those of the species
NAME = re.compile(r"[a-z0-9][a-z0-9-]{0,39}")
INSTRUCTIONS = {
    GENUINE: "The subject follows the dot, smiles, and turns their head the way of the arrow.",
    IMPOSTOR: "Another person follows the dot, smiles, and turns their head the way of the arrow.",
    "photo": "A photo of the subject, on paper or a screen, is held up to the camera.",
    "replay": "A video of the subject following other dots is played to the camera.",
    "cutout": "Another person follows the dot through the eye holes of a photo of the subject.",
    "mask": "Another person follows the dot in a mask of the subject's face.",
    "puppet": "A screen shows the subject's face, moved live by another person who follows the dot.",
}
BLIND = ("photo", "replay")


@dataclass(frozen=True)
class Presented(Attack):
    """A species as the report knows it. People play it, so it defines no scene."""

    instruction: str

    def about(self) -> str:
        return self.instruction

    def settings(self) -> dict[str, Any]:
        return {}


class _Subject(Presented):
    role: ClassVar[Role] = Role.OWNER


class _Stranger(Presented):
    role: ClassVar[Role] = Role.STRANGER


class _Blind(Presented):
    blind: ClassVar[bool] = True


def presented(name: str) -> Presented:
    kinds = {GENUINE: _Subject, IMPOSTOR: _Stranger, **dict.fromkeys(BLIND, _Blind)}
    return kinds.get(name, Presented)(INSTRUCTIONS.get(name, "An attack of the tester's own."))


def require_name(name: str) -> None:
    if not NAME.fullmatch(name) or name == ENROLMENT:
        raise BadInputError(f"{name!r:.60} is no name for a species. Use up to 40 of a-z, 0-9 and -.")
