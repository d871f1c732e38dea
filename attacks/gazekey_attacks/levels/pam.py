"""Logins through libpam, a private bus and an engine process, all started here and in real time."""

from functools import cached_property, partial

import numpy as np

from gazekey.admission import Limits
from gazekey.challenge.following import STANDARD
from gazekey.challenge.sample import Need
from gazekey.errors import GazekeyError
from gazekey.sensors.camera import Frame
from gazekey.store.ledger import Ledger
from gazekey.vision.observer import Observer
from gazekey_attacks.cast import networks
from gazekey_attacks.levels.logins import Presenter
from gazekey_attacks.levels.scored_login import REFUSALS, login_trace
from gazekey_attacks.levels.stage import Played, Stage
from gazekey_attacks.plot import Plot
from gazekey_attacks.trial import Ending, Result, Trace
from gazekey_sim.sandbox import pam
from gazekey_sim.sandbox.sandbox import Sandbox
from gazekey_sim.screen import DISPLAY_DELAY, Screen

TOLD = {**REFUSALS, "No face": Ending.NO_FACE}
MOST_CALLS = 5  # on a busy computer the module may fall back to the password before the camera opens


class PamLogins(Stage):
    """This engine draws its targets from the system's CSPRNG, so the seed does not fix these results."""

    @cached_property
    def _box(self) -> Sandbox:
        box = self.enter_context(Sandbox(self.campaign.cast.number(self.victim.person), self.victim.look))
        if self.campaign.strictness != STANDARD:
            box.restart_engine(security=self.campaign.security)
        return box

    def play(self, plot: Plot, secret: np.random.Generator) -> Played:
        box, presenter, frames = self._box, Presenter(self.case.attack, plot), list[Frame]()
        if not plot.earlier:  # the owner has been back since the last trial
            Ledger(box.vault, Limits()).record_password(box.alice)
        screen = box.seat(presenter).screen
        box.rig.on_frame = frames.append
        for _ in range(MOST_CALLS):
            answer = pam.log_in(box.pam_folder, box.alice.name)
            if frames:
                break
        ending = ending_of(answer)
        seconds = frames[-1].time - screen.history[0][0] + DISPLAY_DELAY if screen.history else 0.0
        trace = partial(self._trace, frames, screen)
        return Played(Result(ending, round(seconds, 3)), presenter.conditions, trace)

    def _trace(self, frames: list[Frame], screen: Screen) -> Trace:
        """The engine tells nobody what it measured, so the frames are measured again."""
        observer = Observer(networks())
        samples = [observer.observe(image, time, Need.GAZE) for time, image in frames if image is not None]
        return login_trace(samples, self.victim.look, screen)


def ending_of(answer: pam.Answer) -> Ending:
    if answer.granted:
        return Ending.ACCEPTED
    told = " ".join(answer.messages)
    for words, ending in TOLD.items():
        if words in told:
            return ending
    # Counting this as a refusal would let a broken engine pass every gate.
    raise GazekeyError(f"PAM gave no verdict on the attempt (code {answer.code}): {told}")
