"""All the liveness checks of one attempt, with the tints and the head turn that they rest on."""

from collections.abc import Sequence

from gazekey.auth.challenge.freshness import Chooser
from gazekey.auth.evidence import Answer
from gazekey.auth.head_turn import HeadTurn
from gazekey.auth.identity import FaceMatch
from gazekey.auth.liveness.check import LivenessCheck, Sources
from gazekey.auth.liveness.eye_depth import EyeDepthCheck
from gazekey.auth.liveness.light import LightCheck
from gazekey.auth.liveness.prompt import PromptCheck
from gazekey.auth.liveness.reflection import Reflection
from gazekey.auth.liveness.relief import ReliefCheck
from gazekey.auth.liveness.skin import SkinCheck
from gazekey.auth.look import Look
from gazekey.auth.tints import Tints
from gazekey.common.sample import Need, Sample

ON_THE_LIGHT: tuple[type[LivenessCheck], ...] = (LightCheck, PromptCheck, SkinCheck)
ON_THE_TURN: tuple[type[LivenessCheck], ...] = (ReliefCheck, EyeDepthCheck)
CHECKS = {check.name: check for check in ON_THE_LIGHT + ON_THE_TURN}


class LivenessChecks:
    def __init__(
        self, look: Look, looks: Sequence[Look], face: FaceMatch, choose: Chooser, tints: Tints
    ) -> None:
        assert look.eye_depth_mm is not None
        self.tints = tints
        self.turn = HeadTurn(face, choose)
        self.reflection = Reflection(tints, [each.echo for each in looks if each.echo])
        sources = Sources(self.reflection, self.turn, look.eye_depth_mm)
        self._checks = {name: check(sources) for name, check in CHECKS.items()}

    def needs(self, time: float) -> Need:
        need = self.turn.needs(time) if self._checks[ReliefCheck.name].answer() else Need.TRACK
        for check in self._checks.values():
            need |= check.needs(time)
        return need

    def see(self, sample: Sample) -> None:
        self.tints.see(sample)
        self.turn.see(sample)
        for check in self._checks.values():
            check.see(sample)

    def are_settled(self, now: float) -> bool:
        """All have passed, one has failed, or time is up. The light is costly to judge, so it comes last."""
        is_late = now >= self.turn.closes
        if not is_late and not all(self._checks[check.name].answer() for check in ON_THE_TURN):
            return False
        self.reflection.update(final=is_late)
        answers = self.answers().values()
        return is_late or Answer.FAILED in answers or all(answers)

    def answers(self) -> dict[str, Answer | None]:
        return {name: check.answer() for name, check in self._checks.items()}

    def margins(self) -> dict[str, float]:
        margins = {name: check.margin() for name, check in self._checks.items()}
        return {name: margin for name, margin in margins.items() if margin is not None}
