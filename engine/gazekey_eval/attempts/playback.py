"""Plays a file to this version's login or enrolment, for as long as that shows what the person was shown."""

import math
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from gazekey.auth.challenge.freshness import DrawKind, choose_with
from gazekey.auth.enrolment import Enrolment
from gazekey.auth.login import Login, Phase
from gazekey.auth.tints import Tints, TintSent, TintShown
from gazekey.capture.attempt_file import Shown, as_shown
from gazekey.capture.spare_dots import hold_turn, needs_of, start_turn
from gazekey.common.arrays import Array, Image
from gazekey.common.sample import Need, Sample
from gazekey.common.stimulus import Tint
from gazekey_eval.attempts.reader import AttemptFile
from gazekey_eval.attempts.script import Script

Observe: TypeAlias = Callable[[Image, float, Need], Sample]

UNSEEN = (DrawKind.FACE_DELAY, DrawKind.FACE_WAIT)  # these only pick frames, so the video suits any of them
ALL_KINDS = ("dot", "hint")
LAST_WINDOW_SECONDS = 0.2  # into the recorded turn, for which a login may still wait for a late frame
ENDS_EARLY = "The recording ends before this version reaches a verdict."
NO_FACE_YET = "This version has found no face yet when the recorded dots begin."
MORE_DOTS = "This version needs more dots than were shown."
NO_TURN = "This version goes on to the turn of the head, which was not recorded."


class NoVerdictError(Exception):
    """The recording cannot tell what this version would do."""


class Playback:
    """The procedure must draw with this object's `choose`."""

    def __init__(self, file: AttemptFile, script: Script) -> None:
        self.samples: list[Sample] = []
        self._file, self._script = file, script
        self._draws = {kind: iter(drawn) for kind, drawn in script.draws.items()}
        self._choose_further = choose_with(np.random.default_rng(0))
        self._held_since: float | None = None
        self._has_turned = False

    def choose(self, chances: Array, kind: DrawKind) -> int:
        if (recorded := next(self._draws.get(kind, iter(())), None)) is None:
            if kind in UNSEEN:
                return self._choose_further(chances, kind)
            more = f"This version needs more draws of the kind {kind} than were recorded."
            raise NoVerdictError(MORE_DOTS if kind is DrawKind.DOT else more)
        drawn, choices = recorded
        if choices != len(chances):
            raise NoVerdictError(f"This version draws a {kind} from {len(chances)}, and not from {choices}.")
        if not (0 <= drawn < choices and chances[drawn] > 0):
            raise NoVerdictError(f"This version could not have drawn the recorded {kind}, number {drawn}.")
        return drawn

    def play(self, procedure: Login | Enrolment, observe: Observe) -> None:
        """Returns once the procedure has an outcome. Raises `NoVerdictError`."""
        began = self._script.began
        procedure.tints.due = math.inf  # the light checks can judge any tints, so they get the recorded ones
        procedure.wait.awaits_light &= began is None
        procedure.wait.awaits_pose &= began is None
        for number, (time, image) in enumerate(self._file.frames()):
            procedure.wait.awaits_key = number < self._script.agreed
            self._tell_tints(procedure.tints, number)
            if image is not None:
                need = needs_of(procedure, time) if isinstance(procedure, Login) else procedure.needs(time)
                self.samples.append(observe(image, time, need))
                procedure.see(self.samples[-1])
            if number < (began or self._script.agreed):
                continue
            events = procedure.advance(time)
            if procedure.outcome:
                return
            if number == began and procedure.wait.face is None:
                raise NoVerdictError(NO_FACE_YET)
            if began is None and procedure.wait.face:
                raise NoVerdictError("No dot was shown, since the recording version did not begin.")
            if began is not None and number > began:
                self._keep_in_step(procedure, number, [*filter(None, map(as_shown, events))])
        raise NoVerdictError(ENDS_EARLY)

    def _tell_tints(self, tints: Tints, number: int) -> None:
        """What happened to them between the last read and this one."""
        for _, *colour in _only("tint", self._script.shown.get(number - 1, [])):
            if not 0 <= min(tint := Tint(*map(int, colour))) <= max(tint) <= 255:
                raise ValueError("a tint is no colour")
            tints.note(tint, self._file.times[number - 1])
        for kind, which, time in self._script.tint_times.get(number, []):
            tints.hear((TintShown if kind == "shown" else TintSent)(int(which), float(time)))

    def _keep_in_step(self, procedure: Login | Enrolment, number: int, wanted: list[Shown]) -> None:
        recorded = self._script.shown.get(number, [])
        for kind in self._follow(procedure, number) if isinstance(procedure, Login) else ALL_KINDS:
            if _only(kind, wanted) != _only(kind, recorded):
                raise NoVerdictError(
                    f"This version would show other {kind}s, or at other times, than were shown."
                )

    def _follow(self, login: Login, number: int) -> tuple[str, ...]:
        """Starts the turn when the recorded one began. Returns the kinds of stimulus that must agree now."""
        times, turn = self._file.times, self._script.turn
        is_turning = turn is not None and number >= turn
        if login.liveness is None:
            return () if is_turning else ("dot",)
        if self._has_turned:
            return ("dot",)  # the arrow and the hints answer the frames, and any turn serves
        if login.phase is Phase.DOTS and not is_turning:
            return ALL_KINDS
        if turn is None:
            raise NoVerdictError(NO_TURN)
        if login.phase is Phase.DOTS:
            if times[number] > times[turn] + LAST_WINDOW_SECONDS:
                raise NoVerdictError(MORE_DOTS)
        elif is_turning:
            self._has_turned = True
            start_turn(login, times[turn])
        elif self._held_since is None:
            self._held_since = times[number]
            hold_turn(login)
        return ()

    def held_seconds(self, until: float) -> float:
        """For which a login that needed fewer dots waited for the recorded turn."""
        if self._held_since is None or self._script.turn is None:
            return 0.0
        return min(until, self._file.times[self._script.turn]) - self._held_since


def _only(kind: str, shown: Sequence[Shown]) -> list[Shown]:
    return [each for each in shown if each[0] == kind]
