"""The light must come back as soon as at enrolment. A machine that paints it onto a picture is late."""

from gazekey.auth.evidence import Answer
from gazekey.auth.liveness.check import Sources
from gazekey.common.sample import Need, Sample

SLACK_SECONDS = 0.022  # beyond the enrolled delay; simulated tablets get in at more
DOUBT = 0.05  # the chance of being late that still passes


class PromptCheck:
    name = "prompt"
    advice = (
        "The screen's light came back late. Is the machine busy? "
        "For another display or camera, run: gazekey enroll --add"
    )

    def __init__(self, sources: Sources) -> None:
        self._reflection = sources.reflection

    @property
    def _latest(self) -> float:
        return self._reflection.expected.delay + SLACK_SECONDS

    def needs(self, time: float) -> Need:
        return Need.COLOUR

    def see(self, sample: Sample) -> None:
        """`Reflection` has it."""

    def answer(self) -> Answer | None:
        if (echoes := self._reflection.echoes) is None:
            return None
        late = echoes.chances[echoes.onsets > self._latest].sum()
        if late < DOUBT:
            return Answer.PASSED
        return Answer.FAILED if late > 1 - DOUBT**2 else None

    def margin(self) -> float | None:
        """Milliseconds."""
        echoes = self._reflection.echoes
        return 1000 * (self._latest - echoes.delay) if echoes else None
