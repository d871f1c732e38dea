"""Logins through libpam, a private bus and an engine process, all started here and in real time."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from gazekey.auth.admission import Limits
from gazekey.auth.face_wait import NO_FACE, TOO_BRIGHT, TOO_SLOW, UNCLEAR
from gazekey.auth.liveness.checks import CHECKS
from gazekey.auth.policy import STANDARD
from gazekey.auth.verdict import ADVICE
from gazekey.common.errors import GazekeyError
from gazekey.sensors.camera import Camera, Frame
from gazekey.store.counters import AttemptCounters
from gazekey_attacks.context import AttackContext
from gazekey_attacks.demo.takes import Take
from gazekey_attacks.levels.login_result import ENDINGS
from gazekey_attacks.levels.logins import Presenter
from gazekey_attacks.levels.stage import Played, Stage
from gazekey_attacks.trial import Ending, Result
from gazekey_sim.sandbox import pam
from gazekey_sim.sandbox.sandbox import Sandbox

TOLD = {
    **{ADVICE[reason]: ending for reason, ending in ENDINGS.items()},
    **{check.advice: Ending.NOT_LIVE for check in CHECKS.values()},
    **dict.fromkeys((NO_FACE, UNCLEAR, TOO_SLOW, TOO_BRIGHT), Ending.NO_FACE),
}


class PamLogins(Stage):
    """This engine draws its targets from the system's CSPRNG, so the seed does not fix these results."""

    @cached_property
    def _box(self) -> Sandbox:
        box = self.enter_context(Sandbox(self.campaign.cast.number(self.victim.person), self.victim.look))
        if self.campaign.policy != STANDARD:
            box.restart_engine(security=self.campaign.security)
        camera_for = box.rig.camera_for
        box.rig.camera_for = lambda visit: _Reporting(camera_for(visit), self._errors)
        return box

    @cached_property
    def _errors(self) -> list[Exception]:
        return []

    def play(self, plot: AttackContext, secret: np.random.Generator) -> Played:
        box, presenter = self._box, Presenter(self.case.attack, plot)
        if not plot.earlier:  # the owner has been back since the last trial
            AttemptCounters(box.vault, Limits()).record_password(box.alice)
        take = Take.shoot(box, box.seat(presenter))
        if self._errors:
            raise self._errors[0]
        result = Result(ending_of(take.answer), round(take.seconds, 3))
        return Played(result, presenter.conditions, partial(take.trace, self.victim.look))


@dataclass
class _Reporting:
    """The rig's thread draws the scene, so an error in it is kept for the trial's thread."""

    camera: Camera
    errors: list[Exception]

    def read(self, until: float) -> Frame:
        try:
            return self.camera.read(until)
        except Exception as error:
            self.errors.append(error)
            raise ConnectionError from error  # the rig hangs up, and carries on

    def close(self) -> None:
        self.camera.close()


def ending_of(answer: pam.Answer) -> Ending:
    if answer.granted:
        return Ending.ACCEPTED
    told = " ".join(answer.messages)
    for words, ending in TOLD.items():
        if words in told:
            return ending
    # Counting this as a refusal would let a broken engine pass every gate.
    raise GazekeyError(f"PAM gave no verdict on the attempt (code {answer.code}): {told}")
