"""The face must show the screen's tints. A recording or a plain tablet does not."""

from gazekey.auth.evidence import Answer
from gazekey.auth.liveness.check import Sources
from gazekey.auth.liveness.reflection import MIN_EVIDENCE
from gazekey.common.sample import Need, Sample


class LightCheck:
    name = "light"
    advice = (
        "The screen's light did not show on your face. Make the screen brighter or larger, or avoid sunlight."
    )

    def __init__(self, sources: Sources) -> None:
        self._reflection = sources.reflection

    def needs(self, time: float) -> Need:
        return Need.COLOUR

    def see(self, sample: Sample) -> None:
        """`Reflection` has it."""

    def answer(self) -> Answer | None:
        return Answer.PASSED if self._reflection.steps else None

    def margin(self) -> float | None:
        """Log odds."""
        return self._reflection.evidence - MIN_EVIDENCE
