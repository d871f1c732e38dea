"""All the liveness checks of one attempt, with the tints and the head turn that they rest on."""

import math
from collections.abc import Sequence

from gazekey.auth.challenge.freshness import Chooser
from gazekey.auth.cues import Cues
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
from gazekey.auth.liveness.smile import SmileCheck
from gazekey.auth.look import Look
from gazekey.auth.procedure import Event
from gazekey.auth.smile_meter import SmileMeter
from gazekey.auth.tints import Tints
from gazekey.auth.turn_guide import in_steps
from gazekey.common.sample import Need, Sample
from gazekey.common.stimulus import NO_SMILE, Hint, Smile

SMILE_SECONDS = 6.5  # after the turn, at least: time to read a hint and try again
ON_THE_LIGHT: tuple[type[LivenessCheck], ...] = (LightCheck, PromptCheck, SkinCheck)
ON_THE_TURN: tuple[type[LivenessCheck], ...] = (ReliefCheck, EyeDepthCheck)
ON_THE_SMILE: tuple[type[LivenessCheck], ...] = (SmileCheck,)
CHECKS = {check.name: check for check in ON_THE_LIGHT + ON_THE_TURN + ON_THE_SMILE}


class LivenessChecks:
    def __init__(
        self,
        look: Look,
        looks: Sequence[Look],
        face: FaceMatch,
        choose: Chooser,
        tints: Tints,
        names: Sequence[str],
    ) -> None:
        self._tints = tints
        self.turn = HeadTurn(face, choose)
        self.reflection = Reflection(tints, [each.echo for each in looks if each.echo])
        self._smile, self._cues = SmileMeter(), Cues()
        sources = Sources(self.reflection, self.turn, self._smile, face, look)
        self._checks = {name: CHECKS[name](sources) for name in names}

    def needs(self, time: float) -> Need:
        need = self.turn.needs(time) if self._checks[ReliefCheck.name].answer() else Need.TRACK
        for check in self._checks.values():
            need |= check.needs(time)
        return need

    def see(self, sample: Sample) -> None:
        self._tints.see(sample)
        self.turn.see(sample)
        had_turned = self._has_turned()
        for check in self._checks.values():
            check.see(sample)
        if self._has_turned() and not had_turned and self._is_smile_open():
            self.turn.closes = max(self.turn.closes, sample.time + SMILE_SECONDS)

    def cues(self, now: float) -> list[Event]:
        """The smile is asked for during the dots, and again after the turn if it is still missing."""
        is_smile_open = self._is_smile_open()
        smile = Smile(in_steps(self._smile.share)) if is_smile_open else NO_SMILE
        if self.turn.opens == math.inf:
            return self._cues.show(now, smile=smile)
        if not self._has_turned():
            return self._cues.show(
                now, self.turn.arrow, if_stalled=Hint.NONE if self.turn.has_begun else Hint.TURN
            )
        return self._cues.show(now, smile=smile, if_stalled=Hint.SMILE if is_smile_open else Hint.NONE)

    def are_settled(self, now: float) -> bool:
        """All have passed, one has failed, or time is up. The light is costly to judge, so it comes last."""
        is_late = now >= self.turn.closes or (self.turn.has_swung_enough and not self._has_turned())
        if not is_late and not self._has_turned():
            return False
        self.reflection.update(final=is_late)
        answers = self.answers().values()
        return is_late or Answer.FAILED in answers or all(answers)

    def answers(self) -> dict[str, Answer | None]:
        return {name: check.answer() for name, check in self._checks.items()}

    def margins(self) -> dict[str, float]:
        margins = {name: check.margin() for name, check in self._checks.items()}
        return {name: margin for name, margin in margins.items() if margin is not None}

    def _has_turned(self) -> bool:
        return all(self._checks[check.name].answer() for check in ON_THE_TURN)

    def _is_smile_open(self) -> bool:
        return SmileCheck.name in self._checks and self._checks[SmileCheck.name].answer() is None
