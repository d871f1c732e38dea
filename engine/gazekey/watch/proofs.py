"""What a face that matches the enrolment still owes, to show that it is alive and is there now."""

import math

from gazekey.watch.results import FaceSeen

# These are choices, in seconds with the face in view. docs/results.md has what they cost.
LIFELESS_SECONDS = 30.0  # without any sign of life; chosen to lock a photo out within a minute
RELIEF_SECONDS = 120.0  # without that sign
EYES_SECONDS = 300.0  # without that one, which noise hides in dim light
AFTER_BREAK_SECONDS = 25.0  # to match closely, show relief and answer the light
AFTER_JUMP_SECONDS = 35.0  # to show relief
AFTER_UNLOCK_SECONDS = 15.0
ANY_REST_SECONDS = 8.0  # after a sign, before another is looked for; it saves work
EACH_REST_SECONDS = 30.0  # the same, for one of a kind
AWAY_SHARE = 0.1  # of the time that counts while the face is turned away

VEIL_OPACITIES = (0.35, 0.7, 1.0)  # each is tried if the one before is not answered
LIGHT_EVIDENCE = 100.0  # so a recording passes at most once in this many breaks
FORGIVENESS = 0.25  # the share of the evidence that a veil too faint to measure cannot lose
VEILS_APART_SECONDS = 10.0  # from the end of one break to the next veil


class Proofs:
    """Without a break, signs of life will do. After one, the face must show relief and answer the light.

    Paper answers the light, and a film shows relief, so both must come without a further break.
    """

    def __init__(self) -> None:
        self._any_left = LIFELESS_SECONDS
        self._eyes_left, self._relief_left = EYES_SECONDS, RELIEF_SECONDS
        self._break_left = math.inf
        self._has_matched = self._has_relief = False  # since the break, as is the evidence
        self._evidence = 1.0
        self._veils = 0  # that went unanswered
        self._veil_at = -math.inf

    @property
    def is_broken(self) -> bool:
        return self._break_left < math.inf

    @property
    def is_lit(self) -> bool:
        return self._evidence >= LIGHT_EVIDENCE

    @property
    def overdue(self) -> bool:
        left = min(self._any_left, self._eyes_left, self._relief_left, self._break_left)
        return left <= 0 or self._veils >= len(VEIL_OPACITIES)

    @property
    def wants_eyes(self) -> bool:
        return self._wants(EYES_SECONDS - self._eyes_left)

    @property
    def wants_relief(self) -> bool:
        return self._wants(RELIEF_SECONDS - self._relief_left) or (self.is_broken and not self._has_relief)

    def veil_due(self, now: float) -> float | None:
        """Its opacity."""
        is_due = self.is_broken and not self.is_lit and not self.overdue
        return VEIL_OPACITIES[self._veils] if is_due and now >= self._veil_at else None

    def wait(self, seconds: float, *, in_view: bool) -> None:
        counted = seconds if in_view else AWAY_SHARE * seconds
        self._any_left -= counted
        self._eyes_left -= counted
        self._relief_left -= counted
        self._break_left -= counted

    def see(self, now: float, face: FaceSeen) -> None:
        if face.eyes_moved:
            self._any_left, self._eyes_left = LIFELESS_SECONDS, EYES_SECONDS
        if face.has_relief:
            self._any_left, self._relief_left, self._has_relief = LIFELESS_SECONDS, RELIEF_SECONDS, True
            self._end_break(now)

    def see_match(self, now: float) -> None:
        """As close as a login asks. A looser one will do only for somebody who has stayed."""
        self._has_matched = True
        self._end_break(now)

    def see_light(self, now: float, evidence: float) -> None:
        self._evidence *= FORGIVENESS + (1 - FORGIVENESS) * evidence
        self._veils = 0 if self.is_lit else self._veils + 1
        self._end_break(now)

    def note_break(self) -> None:
        """A further one buys no time and no tries."""
        self._break_left = min(self._break_left, AFTER_BREAK_SECONDS)
        self._has_matched = self._has_relief = False
        self._evidence = min(self._evidence, 1.0)

    def note_jump(self) -> None:
        """A print in the same place and light can take over with no sign of a break."""
        self._relief_left = min(self._relief_left, AFTER_JUMP_SECONDS)

    def extend(self) -> None:
        self._any_left = max(self._any_left, AFTER_UNLOCK_SECONDS)
        self._eyes_left = max(self._eyes_left, AFTER_UNLOCK_SECONDS)
        self._relief_left = max(self._relief_left, AFTER_UNLOCK_SECONDS)
        self._break_left = max(self._break_left, AFTER_UNLOCK_SECONDS)
        self._veils = min(self._veils, len(VEIL_OPACITIES) - 1)

    def _end_break(self, now: float) -> None:
        if self.is_broken and self._has_matched and self._has_relief and self.is_lit:
            self._break_left, self._veil_at = math.inf, now + VEILS_APART_SECONDS

    def _wants(self, since: float) -> bool:
        return LIFELESS_SECONDS - self._any_left > ANY_REST_SECONDS or since > EACH_REST_SECONDS
